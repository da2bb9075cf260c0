<?xml version="1.0" encoding="UTF-8"?>
<Catch2TestRun name="demo" rng-seed="2939220535" xml-format-version="3" catch2-version="3.16.0">
  <TestCase name="Fibonacci" tags="[a]" filename="b.cpp" line="12">
    <BenchmarkResults name="fib 10" samples="5" resamples="10" iterations="143" clockResolution="84.8137" estimatedDuration="424710">
      <!-- All values in nano seconds -->
      <mean value="499.305" lowerBound="499.164" upperBound="499.516" ci="0.95"/>
      <standardDeviation value="0.222048" lowerBound="0.0820778" upperBound="0.266484" ci="0.95"/>
      <outliers variance="0.16" lowMild="0" lowSevere="0" highMild="0" highSevere="1"/>
    </BenchmarkResults>
    <BenchmarkResults name="a name with &lt;&amp;> that is so long that the console has to wrap it over three lines, or even more than that 20" samples="5" resamples="10" iterations="1" clockResolution="84.8137" estimatedDuration="3.25776e+06">
      <!-- All values in nano seconds -->
      <mean value="62658.4" lowerBound="62552.4" upperBound="62874.8" ci="0.95"/>
      <standardDeviation value="213.432" lowerBound="7.60526" upperBound="256.728" ci="0.95"/>
      <outliers variance="0.16" lowMild="0" lowSevere="0" highMild="0" highSevere="1"/>
    </BenchmarkResults>
    <Section name="small" filename="b.cpp" line="16">
      <BenchmarkResults name="fib" samples="5" resamples="10" iterations="5507" clockResolution="84.8137" estimatedDuration="413025">
        <!-- All values in nano seconds -->
        <mean value="22.0891" lowerBound="20.0759" upperBound="24.1099" ci="0.95"/>
        <standardDeviation value="2.49484" lowerBound="2.1923" upperBound="2.68153" ci="0.95"/>
        <outliers variance="0.190201" lowMild="0" lowSevere="0" highMild="0" highSevere="0"/>
      </BenchmarkResults>
      <OverallResults successes="0" failures="0" expectedFailures="0" skipped="false"/>
    </Section>
    <OverallResult success="true" skips="0"/>
  </TestCase>
  <TestCase name="Errors" filename="b.cpp" line="18">
    <BenchmarkResults name="throws">
      <failed message="no input file"/>
    </BenchmarkResults>
    <Exception filename="b.cpp" line="18">
      no input file
    </Exception>
    <OverallResult success="false" skips="0"/>
  </TestCase>
  <TestCase name="Checks" filename="b.cpp" line="21">
    <Expression success="false" type="REQUIRE" filename="b.cpp" line="21">
      <Original>
        fib(1)==2
      </Original>
      <Expanded>
        1 == 2
      </Expanded>
    </Expression>
    <OverallResult success="false" skips="0"/>
  </TestCase>
  <TestCase name="Last" filename="b.cpp" line="22">
    <BenchmarkResults name="chatty"loading
 samples="5" resamples="10" iterations="296" clockResolution="84.8137" estimatedDuration="423280">
      <!-- All values in nano seconds -->
      <mean value="9.59595" lowerBound="9.58311" upperBound="9.61554" ci="0.95"/>
      <standardDeviation value="0.0384957" lowerBound="0.0125683" upperBound="0.040224" ci="0.95"/>
      <outliers variance="0.16" lowMild="0" lowSevere="0" highMild="1" highSevere="0"/>
    </BenchmarkResults>
    <OverallResult success="true" skips="0"/>
  </TestCase>
  <OverallResults successes="1" failures="2" expectedFailures="0" skips="0"/>
  <OverallResultsCases successes="2" failures="2" expectedFailures="0" skips="0"/>
</Catch2TestRun>
