// Kinds of work. Each function is one unit of it.
#pragma once

unsigned Tiny(unsigned seed);
unsigned Arithmetic(unsigned seed);
unsigned Fractions(unsigned seed);
unsigned Strings(unsigned seed);
unsigned Sorting(unsigned seed);
unsigned Allocation(unsigned seed);
unsigned Lookups(unsigned seed);
unsigned Memory(unsigned seed);

extern const int units;
