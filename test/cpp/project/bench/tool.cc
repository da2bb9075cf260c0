#error "It links the library, but does not use it"
