package sql

// Cache is CACHE TABLE. With AS it first makes a temporary View.
type Cache struct {
	Table []string
	Lazy  bool // the rows are computed when they are first read
	View  *CreateView
}

// Uncache is UNCACHE TABLE, or without a Table CLEAR CACHE.
type Uncache struct {
	Table    []string
	IfExists bool
}

func (*Cache) statement()   {}
func (*Uncache) statement() {}

func (p *parser) cache() *Cache {
	cache := &Cache{Lazy: p.accept("LAZY")}
	p.expect("TABLE")
	cache.Table = p.path()
	if p.accept("OPTIONS") {
		p.properties() // They choose among Spark's storage levels.
	}
	if p.accept("AS") || p.seesAny("SELECT", "WITH", "VALUES", "FROM", "TABLE", "(") {
		cache.View = &CreateView{Creation: Creation{Name: cache.Table, Temporary: true}, Query: p.query()}
	}
	return cache
}
