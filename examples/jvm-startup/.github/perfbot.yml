# The start-up of a JVM program with and without class-data sharing, and a diff of the classes that it loads.
suites:
  startup:
    description: Time until the shop is open
    image: eclipse-temurin:17
    build:
      - javac -d classes src/Shop.java
      - jar --create --file shop.jar --main-class Shop -C classes .
    benchmarks:
      - name: boot
        run: java $SHARING -jar shop.jar
        warmup: 1
        rounds: 10
        metrics:
          boot: { pattern: "Booted in (.+)" }
        variants:
          no-sharing:
            env: { SHARING: "-Xshare:off" }
            # Logging is slow, so the log comes from a run of its own.
            prepare: java -Xshare:off -Xlog:class+load:file=classes.log:none -jar shop.jar
            logs:
              classes:
                file: classes.log
                replace:
                  - { pattern: " source: .*" }
                  - { pattern: "/0x[0-9a-f]+", with: "/address" }
                  - { pattern: 'Lambda\$\d+', with: "Lambda" }
                sort: true
          archive:
            env: { SHARING: "-Xshare:on -XX:SharedArchiveFile=shop.jsa" }
            prepare: java -XX:ArchiveClassesAtExit=shop.jsa -jar shop.jar
