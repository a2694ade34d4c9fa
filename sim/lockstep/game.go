package lockstep

// Input is what one player does in one tick, such as a set of buttons.
type Input uint32

// Game is a simulation that depends on nothing but its start and its inputs.
type Game interface {
	// Step advances one tick, with an input for each player.
	Step(inputs []Input)
	// Hash covers the whole state. What it leaves out can differ unnoticed.
	Hash() uint64
}

// Rewindable is a game that can go back.
type Rewindable interface {
	Game
	// Save appends all state to buf, the random generator included.
	Save(buf []byte) []byte
	// Restore takes what Save wrote.
	Restore(snapshot []byte) error
}
