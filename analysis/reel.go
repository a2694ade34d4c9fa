package analysis

import "cmp"

// reel keeps evenly spaced pictures of a run whose length is not known yet.
type reel[Picture any] struct {
	least         int // it keeps from this many to twice as many
	pictures      []Picture
	shots, stride int
}

func newReel[Picture any](frames int) reel[Picture] {
	const defaultFrames = 8
	return reel[Picture]{least: cmp.Or(max(frames, 0), defaultFrames), stride: 1}
}

// roll keeps a picture if one is due. A full reel drops every other one.
func (r *reel[Picture]) roll(picture func() Picture) {
	if r.shots%r.stride == 0 {
		r.pictures = append(r.pictures, picture())
	}
	r.shots++
	if len(r.pictures) <= 2*r.least {
		return
	}
	for i := range r.least + 1 {
		r.pictures[i] = r.pictures[2*i]
	}
	r.pictures, r.stride = r.pictures[:r.least+1], 2*r.stride
}
