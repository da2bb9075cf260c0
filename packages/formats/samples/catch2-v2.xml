<?xml version="1.0" encoding="UTF-8"?>
<Catch name="demo2">
  <Group name="demo2">
    <TestCase name="Fibonacci" tags="[a]" filename="b.cpp" line="12">
      <BenchmarkResults name="fib 10" samples="5" resamples="10" iterations="99" clockResolution="56.0819" estimatedDuration="282645">
        <!--All values in nano seconds-->
        <mean value="568.844" lowerBound="568.584" upperBound="569.566" ci="0.95"/>
        <standardDeviation value="0.676891" lowerBound="0.134976" upperBound="0.682888" ci="0.95"/>
        <outliers variance="0.16" lowMild="0" lowSevere="1" highMild="0" highSevere="1"/>
      </BenchmarkResults>
      <BenchmarkResults name="a name with &lt;&amp;> that is so long that the console has to wrap it over three lines, or even more than that 20" samples="5" resamples="10" iterations="2" clockResolution="56.0819" estimatedDuration="525590">
        <!--All values in nano seconds-->
        <mean value="50417.4" lowerBound="49168" upperBound="51422.3" ci="0.95"/>
        <standardDeviation value="1944.16" lowerBound="481.535" upperBound="2461.49" ci="0.95"/>
        <outliers variance="0.16" lowMild="0" lowSevere="0" highMild="0" highSevere="1"/>
      </BenchmarkResults>
      <Section name="small" filename="b.cpp" line="16">
        <BenchmarkResults name="fib" samples="5" resamples="10" iterations="3604" clockResolution="56.0819" estimatedDuration="270300">
          <!--All values in nano seconds-->
          <mean value="15.4234" lowerBound="15.4184" upperBound="15.4273" ci="0.95"/>
          <standardDeviation value="0.00841607" lowerBound="0.00110988" upperBound="0.00951522" ci="0.95"/>
          <outliers variance="0.16" lowMild="0" lowSevere="0" highMild="0" highSevere="1"/>
        </BenchmarkResults>
        <OverallResults successes="0" failures="0" expectedFailures="0"/>
      </Section>
      <OverallResult success="true"/>
    </TestCase>
    <TestCase name="Errors" filename="b.cpp" line="18">
      <BenchmarkResults name="throws">
        <failed message="no input file"/>
      </BenchmarkResults>
      <OverallResult success="true"/>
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
      <OverallResult success="false"/>
    </TestCase>
    <TestCase name="Last" filename="b.cpp" line="22">
      <BenchmarkResults name="chatty"loading
 samples="5" resamples="10" iterations="6209" clockResolution="56.0819" estimatedDuration="279405">
        <!--All values in nano seconds-->
        <mean value="8.94086" lowerBound="8.93928" upperBound="8.94305" ci="0.95"/>
        <standardDeviation value="0.00271111" lowerBound="0.000644226" upperBound="0.00324136" ci="0.95"/>
        <outliers variance="0.16" lowMild="0" lowSevere="0" highMild="1" highSevere="0"/>
      </BenchmarkResults>
      <OverallResult success="true"/>
    </TestCase>
    <OverallResults successes="1" failures="1" expectedFailures="0"/>
    <OverallResultsCases successes="3" failures="1" expectedFailures="0"/>
  </Group>
  <OverallResults successes="1" failures="1" expectedFailures="0"/>
  <OverallResultsCases successes="3" failures="1" expectedFailures="0"/>
</Catch>
