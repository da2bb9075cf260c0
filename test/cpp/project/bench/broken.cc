#error "This BENCHMARK is broken"
