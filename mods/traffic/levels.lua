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
  {
    name = "Side street",
    par = 5,
    picture = [[
    ....BB
    ......
    .RRGYP
    ...GYP
    ...GCC
    ......
  ]],
  },
  {
    name = "Corner shop",
    par = 6,
    picture = [[
    .....B
    .....B
    RRGY.B
    ..GY..
    ......
    ..PPCC
  ]],
  },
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
    Y...OO
    ....KK
  ]] },
  { name = "One way", par = 9, picture = [[
    ....B.
    ....BG
    .RRYPG
    ...YP.
    ..COKK
    ..CO..
  ]] },
  { name = "Car wash", par = 10, picture = [[
    BGGGY.
    B.PPY.
    BRRCY.
    ...C..
    ...OKK
    ...OLL
  ]] },
  {
    name = "Market day",
    par = 11,
    picture = [[
    ...BB.
    ....G.
    RR.YG.
    PP.YC.
    OK.YC.
    OK.LLL
  ]],
  },
  {
    name = "Double parked",
    par = 12,
    picture = [[
    ..BBGG
    ..Y..P
    RRY.CP
    OOO.CK
    .LNNNK
    .L....
  ]],
  },
  { name = "Taxi rank", par = 13, picture = [[
    .B.G..
    .B.GYY
    RRPGC.
    ..P.C.
    OKKLLN
    O....N
  ]] },
  {
    name = "Road works",
    par = 14,
    picture = [[
    .BBBGG
    ...Y..
    RR.YPC
    OOKKPC
    .L.NNN
    .L....
  ]],
  },
  { name = "Bus lane", par = 15, picture = [[
    BB....
    GY....
    GYRRP.
    COKKP.
    CO.LP.
    CNNLTT
  ]] },
  { name = "Detour", par = 16, picture = [[
    BBGGYP
    CC.OYP
    RR.O..
    KKKOLL
    N..TTT
    N.VV..
  ]] },
  { name = "Ring road", par = 17, picture = [[
    BBG..Y
    .PGCCY
    .PRR.Y
    OKKL..
    O.NLTT
    O.NVVV
  ]] },
  {
    name = "High street",
    par = 18,
    picture = [[
    BBBGGY
    PPCCOY
    RR.KO.
    L..KNN
    L.TTVV
    LMMM..
  ]],
  },
  {
    name = "Truck stop",
    par = 20,
    picture = [[
    ..BGGG
    ..BY..
    PRRYCO
    PKLLCO
    NKTTTO
    NVVMMM
  ]],
  },
  {
    name = "Box junction",
    par = 22,
    picture = [[
    BGY.PP
    BGY..C
    .GRROC
    KK..OL
    NN..TL
    VVMMTL
  ]],
  },
  {
    name = "Bottleneck",
    par = 24,
    picture = [[
    BGY.PP
    BGYCCC
    RRY..O
    K....O
    KLLNTV
    MMMNTV
  ]],
  },
  {
    name = "Ferry deck",
    par = 26,
    picture = [[
    .BGGGY
    .BP..Y
    RRP...
    C.POOO
    CKKLNT
    VV.LNT
  ]],
  },
  { name = "Tailback", par = 28, picture = [[
    ..BGGG
    ..BYY.
    RRBP..
    COOPKL
    CNNTKL
    VV.TMM
  ]] },
  { name = "Match day", par = 30, picture = [[
    BGYYPP
    BGCCOK
    RR..OK
    LLNNOK
    ..TVMM
    SSTV..
  ]] },
  { name = "Toll gate", par = 32, picture = [[
    ..BBBG
    Y.PPCG
    YRROCK
    LNNOCK
    L.TVVV
    MMT...
  ]] },
  { name = "Old town", par = 34, picture = [[
    .BGGYP
    .BCOYP
    RRCOKL
    N.TVKL
    N.TV.L
    NMMSSS
  ]] },
  {
    name = "Bank holiday",
    par = 35,
    picture = [[
    BGGGYP
    B...YP
    RRCO.P
    KKCOLL
    ...NTT
    VVVN..
  ]],
  },
  {
    name = "Bumper to bumper",
    par = 37,
    picture = [[
    BGGGYP
    B.C.YP
    RRC...
    ..OKLL
    NNOK.T
    VVVK.T
  ]],
  },
  { name = "Scrapyard", par = 38, picture = [[
    BGGY.P
    BCCY.P
    RROY.K
    ..OLLK
    ..O...
    ..NNTT
  ]] },
  {
    name = "Standstill",
    par = 41,
    picture = [[
    BGYYPC
    BGOOPC
    KRRL.N
    K.TL.N
    K.TVVV
    MMSSS.
  ]],
  },
  {
    name = "No way out",
    par = 42,
    picture = [[
    B.GGYY
    B.PC.O
    RRPC.O
    ..PKKO
    ...LNN
    TTTL..
  ]],
  },
  { name = "Gridlock", par = 44, picture = [[
    BBG.YY
    P.G.C.
    P.RRCO
    PKKKCO
    ...LNN
    TT.LVV
  ]] },
}
