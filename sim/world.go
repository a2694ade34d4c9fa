package sim

// World is a [Runner], by the name that a game embeds it under.
type World = Runner

// Params is the two arguments of [Start] as one value.
type Params struct {
	Model Definition
	Settings
}

// DefaultParams returns [Bounce] at its defaults.
func DefaultParams() Params { return Params{Bounce, Settings{ScheduleSeed: 1}} }

// New calls [Start].
func New(p Params) (*World, error) { return Start(p.Model, p.Settings) }
