-- Each letter is a car, and R is the red one. `par` is the fewest drags that bring it to the exit.
return {
  { name = "Learner", par = 3, picture = [[
    ......
    ....B.
    RR.GB.
    ...G..
    ......
    ......
  ]] },
  { name = "Driveway", par = 4, picture = [[
    ......
    ..BB..
    RRGY..
    ..GY..
    ...PPP
    ......
  ]] },
  { name = "Side street", par = 5, picture = [[
    ....BB
    ......
    .RRGYP
    ...GYP
    ...GCC
    ......
  ]] },
  { name = "Corner shop", par = 6, picture = [[
    .....B
    .....B
    RRGY.B
    ..GY..
    ......
    ..PPCC
  ]] },
  { name = "School run", par = 7, picture = [[
    ....B.
    .G..B.
    .GRRB.
    ...YPP
    ...YCC
    ......
  ]] },
  { name = "Milk round", par = 8, picture = [[
    ....B.
    ....BG
    RR..BG
    Y.PPCC
    Y...WW
    ....KK
  ]] },
  { name = "One way", par = 9, picture = [[
    ....B.
    ....BG
    .RRYPG
    ...YP.
    ..CWKK
    ..CW..
  ]] },
  { name = "Car wash", par = 10, picture = [[
    BGGGY.
    B.PPY.
    BRRCY.
    ...C..
    ...WKK
    ...WLL
  ]] },
  { name = "Market day", par = 11, picture = [[
    ...BB.
    ....G.
    RR.YG.
    PP.YC.
    WK.YC.
    WK.LLL
  ]] },
  { name = "Double parked", par = 12, picture = [[
    ..BBGG
    ..Y..P
    RRY.CP
    WWW.CK
    .LNNNK
    .L....
  ]] },
  { name = "Taxi rank", par = 13, picture = [[
    .B.G..
    .B.GYY
    RRPGC.
    ..P.C.
    WKKLLN
    W....N
  ]] },
  { name = "Road works", par = 14, picture = [[
    .BBBGG
    ...Y..
    RR.YPC
    WWKKPC
    .L.NNN
    .L....
  ]] },
  { name = "Bus lane", par = 15, picture = [[
    BB....
    GY....
    GYRRP.
    CWKKP.
    CW.LP.
    CNNLTT
  ]] },
  { name = "Detour", par = 16, picture = [[
    BBGGYP
    CC.WYP
    RR.W..
    KKKWLL
    N..TTT
    N.VV..
  ]] },
  { name = "Ring road", par = 17, picture = [[
    BBG..Y
    .PGCCY
    .PRR.Y
    WKKL..
    W.NLTT
    W.NVVV
  ]] },
  { name = "High street", par = 18, picture = [[
    BBBGGY
    PPCCWY
    RR.KW.
    L..KNN
    L.TTVV
    LMMM..
  ]] },
  { name = "Truck stop", par = 20, picture = [[
    ..BGGG
    ..BY..
    PRRYCW
    PKLLCW
    NKTTTW
    NVVMMM
  ]] },
  { name = "Box junction", par = 22, picture = [[
    BGY.PP
    BGY..C
    .GRRWC
    KK..WL
    NN..TL
    VVMMTL
  ]] },
  { name = "Bottleneck", par = 24, picture = [[
    BGY.PP
    BGYCCC
    RRY..W
    K....W
    KLLNTV
    MMMNTV
  ]] },
  { name = "Ferry deck", par = 26, picture = [[
    .BGGGY
    .BP..Y
    RRP...
    C.PWWW
    CKKLNT
    VV.LNT
  ]] },
  { name = "Tailback", par = 28, picture = [[
    ..BGGG
    ..BYY.
    RRBP..
    CWWPKL
    CNNTKL
    VV.TMM
  ]] },
  { name = "Match day", par = 30, picture = [[
    BGYYPP
    BGCCWK
    RR..WK
    LLNNWK
    ..TVMM
    SSTV..
  ]] },
  { name = "Toll gate", par = 32, picture = [[
    ..BBBG
    Y.PPCG
    YRRWCK
    LNNWCK
    L.TVVV
    MMT...
  ]] },
  { name = "Old town", par = 34, picture = [[
    .BGGYP
    .BCWYP
    RRCWKL
    N.TVKL
    N.TV.L
    NMMSSS
  ]] },
  { name = "Bank holiday", par = 35, picture = [[
    BGGGYP
    B...YP
    RRCW.P
    KKCWLL
    ...NTT
    VVVN..
  ]] },
  { name = "Bumper to bumper", par = 37, picture = [[
    BGGGYP
    B.C.YP
    RRC...
    ..WKLL
    NNWK.T
    VVVK.T
  ]] },
  { name = "Scrapyard", par = 38, picture = [[
    BGGY.P
    BCCY.P
    RRWY.K
    ..WLLK
    ..W...
    ..NNTT
  ]] },
  { name = "Standstill", par = 41, picture = [[
    BGYYPC
    BGWWPC
    KRRL.N
    K.TL.N
    K.TVVV
    MMSSS.
  ]] },
  { name = "No way out", par = 42, picture = [[
    B.GGYY
    B.PC.W
    RRPC.W
    ..PKKW
    ...LNN
    TTTL..
  ]] },
  { name = "Gridlock", par = 44, picture = [[
    BBG.YY
    P.G.C.
    P.RRCW
    PKKKCW
    ...LNN
    TT.LVV
  ]] },
}
