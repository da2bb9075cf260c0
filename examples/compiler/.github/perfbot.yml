# A compiler's job: its time in two steps, and the size of what it emits.
suites:
  compiler:
    description: Compiles the sample programs
    files: [programs] # a changed program is compiled by both sides
    params:
      COPIES: 2000
    benchmarks:
      - name: incremental
        prepare: mkdir -p out
        reset: rm -f out/*
        steps:
          parse: node src/parse.js programs/formulas.txt "$COPIES" out/trees.json
          emit: node src/emit.js out/trees.json out
        combine: sum
        warmup: 1
        timeout: 10m
        metrics:
          time: { threshold: 2% }
          instructions: { pattern: 'Emitted (\d+) instructions', exact: true }
          size:
            size: out/*.bin
            parts:
              code: out/code.bin
              constants: out/constants.bin
