export const BENCHMARKDOTNET = '<PackageReference Include="BenchmarkDotNet" Version="[0.15.8]" />';

export const dotnetProject = (properties, items) => `<Project Sdk="Microsoft.NET.Sdk">
  <PropertyGroup><TargetFramework>net10.0</TargetFramework>${properties}</PropertyGroup><ItemGroup>${items}</ItemGroup>
</Project>`;
