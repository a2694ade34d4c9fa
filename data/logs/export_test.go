package logs

// WithoutTemplates returns o such that every line of a console log is parsed in full.
func WithoutTemplates(o Options) Options {
	o.noTemplates = true
	return o
}
