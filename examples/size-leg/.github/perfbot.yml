# A size test as a leg of its own: never part of a bare @perfbot, but run on request and on every push to main.
default: speed

suites:
  speed:
    benchmarks:
      - javascript: src/*.bench.js

  size:
    description: Bytes that we ship
    build: node pack.js "$BANNER"
    timeout: 4h
    params:
      BANNER: full # @perfbot -suite size -param BANNER=none
    keep: [dist/pack.log]
    on:
      phrase: test bundle size
      push: { branches: [main] }
    fail-on: worse
    benchmarks:
      - name: bundle
        size: [dist, "!dist/pack.log"]
        parts:
          scripts: dist/*.js
          compressed: dist/*.gz
