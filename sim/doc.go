// Package sim defines simulations and runs them on real goroutines, with settings that
// break their determinism on purpose.
//
// Start with [ModelOf], which defines a model of your own, and [Env], which its step
// computes with. [Start] returns a [Runner] for any model. To compare, record or sweep
// runs, see the packages experiments and experiments/twin.
//
// The three built-in models of type [Model] are specified to the bit.
// By default their every operation is float32, rounded to nearest and
// never fused. Unless [Runner.Scheduled] is true, their states depend on neither the
// number of workers nor the code path nor the platform. Package models has three
// float64 models.
package sim
