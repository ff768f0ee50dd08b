// What .NET's tools do.
import { expectGroups } from "../../support/effect-groups.ts";

expectGroups({
  reads: [
    "dotnet test --filter Publish",
    "dotnet --info",
    "dotnet list package",
    "dotnet format --verify-no-changes",
    "dotnet tool list -g",
    "dotnet nuget list source",
    "nuget locals all -list",
    "msbuild -version",
  ],
  writes: [
    "dotnet build",
    "dotnet publish -c Release",
    "dotnet format",
    "dotnet add reference ../Lib",
    "dotnet ef migrations add Init",
    "msbuild App.sln",
  ],
  deletes: ["dotnet clean", "dotnet tool uninstall -g dotnet-ef"],
  installs: [
    "dotnet add App.csproj package Serilog",
    "dotnet restore",
    "dotnet tool install -g dotnet-ef",
    "nuget install Serilog",
  ],
  publishes: ["dotnet nuget push a.nupkg -k KEY", "nuget push a.nupkg"],
  destroys: ["dotnet ef database drop -f"],
  destroysRemote: ["dotnet nuget delete App 1.0.0"],
  unknown: ["dotnet run"],
});
