package hooks

import "reflect"

// Choice is one execution of a select statement. Of several cases that are ready it takes the
// first when pinned, the last when flipped, and any when scrambled.
//
// The statement is rewritten to wait on stand-ins for its channels:
//
//	switch c := Select(id, hasDefault); { default: select {
//	case v := <-Receive(c, in): …
//	case Send(c, out)(x) <- struct{}{}: …
//	case <-c.Decide(): panic("")
//	}}
//
// Go evaluates the cases in order, so Decide comes last. It does the real communication, and makes
// one stand-in ready.
type Choice struct {
	id         int
	hasDefault bool
	cases      []reflect.SelectCase
	finish     []func(received reflect.Value, isOpen bool)
}

// Select starts a choice.
func Select(id int, hasDefault bool) *Choice { return &Choice{id: id, hasDefault: hasDefault} }

// Receive adds a case that receives.
func Receive[T any](c *Choice, from <-chan T) <-chan T {
	standIn := make(chan T, 1)
	c.cases = append(c.cases, reflect.SelectCase{Dir: reflect.SelectRecv, Chan: reflect.ValueOf(from)})
	c.finish = append(c.finish, func(received reflect.Value, isOpen bool) {
		if isOpen {
			reflect.ValueOf(standIn).Send(received)
		}
		close(standIn)
	})
	return standIn
}

// Send adds a case that sends. The value comes by itself, so that it is converted as in a send.
func Send[T any](c *Choice, to chan<- T) func(T) chan<- struct{} {
	return func(value T) chan<- struct{} {
		standIn := make(chan struct{}, 1)
		standIn <- struct{}{}
		c.cases = append(c.cases, reflect.SelectCase{Dir: reflect.SelectSend, Chan: reflect.ValueOf(to), Send: reflect.ValueOf(&value).Elem()})
		c.finish = append(c.finish, func(reflect.Value, bool) { <-standIn })
		return standIn
	}
}

// Decide returns a channel that is never ready.
func (c *Choice) Decide() <-chan struct{} {
	order := make([]int, len(c.cases))
	for i := range order {
		order[i] = i
	}
	arrange(at(c.id), order)
	for _, i := range order {
		chosen, received, isOpen := reflect.Select([]reflect.SelectCase{c.cases[i], {Dir: reflect.SelectDefault}})
		if chosen == 0 {
			c.finish[i](received, isOpen)
			return nil
		}
	}
	if !c.hasDefault {
		chosen, received, isOpen := reflect.Select(c.cases)
		c.finish[chosen](received, isOpen)
	}
	return nil
}
