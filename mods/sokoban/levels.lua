-- # wall   - floor   . goal   $ box   @ player   * box on a goal   + player on a goal
-- The edge of the board is a wall too. `par` is the length of a shortest solution.
return {
  { name = "First day", par = 9, picture = [[
    ##---.
    @$---#
    ##---#
  ]] },
  { name = "Side by side", par = 20, picture = [[
    @-###
    -$$--
    -..--
    ---##
  ]] },
  { name = "The alcove", par = 29, picture = [[
    #----#
    .-$-$-
    .--##@
    ---###
  ]] },
  { name = "Back door", par = 41, picture = [[
    ---#@#
    -#..$-
    --$---
    ##--##
  ]] },
  { name = "Top shelf", par = 33, picture = [[
    --#--#
    --$$-#
    -...$@
    ##---#
  ]] },
  { name = "Hourglass", par = 46, picture = [[
    --###
    -$$--
    -..#-
    #.$--
    ##-@-
  ]] },
  { name = "Two rooms", par = 48, picture = [[
    --##---
    -.$.-.-
    -$$---#
    #-@####
  ]] },
  { name = "Roundabout", par = 52, picture = [[
    ----#
    -.--#
    .#.$-
    --$$@
    ###--
  ]] },
  { name = "Staircase", par = 56, picture = [[
    #--###
    @.$-##
    -$.--#
    ##$.--
    ##----
    ####--
  ]] },
  { name = "Single file", par = 65, picture = [[
    ###---
    ...-#-
    ##-$--
    @-$-$-
    ##--##
  ]] },
  { name = "Courtyard", par = 67, picture = [[
    ####--
    ---$--
    -.$.$-
    -.-.-#
    --#$##
    ###-@#
  ]] },
  { name = "Crossroads", par = 72, picture = [[
    ####---
    ###.$#@
    -$...$-
    ---.$$#
    ------#
  ]] },
  { name = "Loading bay", par = 82, picture = [[
    ###---#
    ..--#$-
    ..-$---
    -@-$-$-
    ###--##
  ]] },
  { name = "Night shift", par = 90, picture = [[
    ####--#
    #--$--#
    #.#.$--
    -...$--
    --#$$-#
    --@-###
  ]] },
  { name = "Keyhole", par = 102, picture = [[
    ##---###
    ---#$---
    -$....#-
    #-$#$---
    ##-@-###
  ]] },
  { name = "The cellar", par = 103, picture = [[
    #-@-###
    #$#$--#
    ----#--
    -#..$--
    --*.#--
    ##--###
  ]] },
  { name = "Tight fit", par = 123, picture = [[
    ---#--#
    --$$---
    #-.#.$-
    -$.-.-#
    @-##--#
  ]] },
  { name = "Pinwheel", par = 148, picture = [[
    ##--##
    ##.---
    -$-$.-
    @#.#$-
    --$-.-
    ###--#
  ]] },
}
