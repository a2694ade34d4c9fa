//go:build !amd64 || purego

package lanes

const hasAVX2, hasFMA = false, false

// Best never selects these.

const noAssembly = "lanes: no assembly in this build"

func bounceAVX2(*Bodies, int, int)                                  { panic(noAssembly) }
func pullAVX2(*Bodies, int, int, float32, float32, float32)         { panic(noAssembly) }
func driftAVX2(_, _ []float32)                                      { panic(noAssembly) }
func checksumAVX2(*Bodies, int, int, *uint32, *uint32) uint64       { panic(noAssembly) }
func locateAVX2(*Grid, *Bodies, int, int)                           { panic(noAssembly) }
func searchAVX2(*Grid, *Contacts, int, int) int                     { panic(noAssembly) }
func pullAheadAVX2(*Bodies, *Ahead, int, float32, float32, float32) { panic(noAssembly) }
func bounceFusedAVX2(*Bodies, int, int)                             { panic(noAssembly) }
func bounceWideAVX2(*Bodies, int, int)                              { panic(noAssembly) }
func pullFusedAVX2(*Bodies, int, int, float32, float32, float32)    { panic(noAssembly) }
func pullWideAVX2(*Bodies, int, int, float32, float32, float32)     { panic(noAssembly) }
func pullWideDotAVX2(*Bodies, int, int, float32, float32, float32)  { panic(noAssembly) }
func driftFusedAVX2(_, _ []float32)                                 { panic(noAssembly) }
func driftWideAVX2(_, _ []float32)                                  { panic(noAssembly) }
func resumeAVX2(*Bodies, *Ahead, int, *Vec) bool                    { panic(noAssembly) }
func pushFusedAVX2(*Grid, *Contacts, int)                           { panic(noAssembly) }
func kickFusedAVX2(*Grid, *Bodies, int, int)                        { panic(noAssembly) }
