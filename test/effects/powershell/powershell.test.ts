// PowerShell and cmd.
import assert from "node:assert/strict";
import { test } from "node:test";
import { expectEffects, stepsOf } from "../../support/effects.ts";

const removes = { effects: ["destructive lib/**"] };
const reads = { only: ["read"] };
const powershell = { dialect: "powershell" };

expectEffects(
  [
    ["Remove-Item -Recurse -Force .\\lib", removes],
    ["ri -r -fo -LiteralPath a, lib -ea SilentlyContinue", removes],
    ["REMOVE-ITEM lib `\n  -Recurse:$true", removes],
    ["$d = 'li'; rm \"${d}b\" -rec", removes],
    ["$d=Join-Path $PWD lib\nif (Test-Path $d) { rm $d -Recurse } else { 'none' }", removes],
    ["foreach ($d in @('a', 'lib')) { rm -r $d }", removes],
    ["'lib' | % { rm -r $_ }", removes],
    ['Write-Host "gone: $(rm -r lib)"', removes],
    ["try { & { rm -r lib } } catch {}", removes],
    ["echo a\rrm -r lib", removes],
    ["iex 'rm -r lib'", removes],
    ["return rm -r lib", removes],
    ["$a = $b = rm -r lib", removes],
    ["$a, $b = rm -r lib", removes],
    ["$seen['lib'] = rm -r lib", removes],
    ["[ValidateNotNull()][string]$a ??= rm -r lib", removes],
    ["$a = $b =\n  'lib'; rm -r $a", removes],
    ["if ($a) { echo a } else { echo b } rm -r lib", removes],
    ["foreach($a in $b){echo a} rm -r lib", removes],
    ["$a -eq 'b=rm -r lib'", { only: [] }],
    ["[IO.Directory]::Delete('lib', $true)", removes],
    ["(Get-Item lib).Delete($true)", removes],
    ["cmd /c rd /s /q lib", removes],
    [".\\clean.ps1", { ...removes, files: { "clean.ps1": "rm -r $PSScriptRoot\\lib" } }],
    ["$o = @{ Path = 'lib'; Recurse = $true }; Remove-Item @o", removes],
    ["$o = @{ Path = 'lib'; Recurse = $true; WhatIf = $true }; Remove-Item @o", reads],
    ["$a = @('push', '-f'); git @a", { has: ["publish", "destructive"] }],
    ["sal gone Remove-Item; gone lib -r", removes],
    ["& (gcm Remove-Item) lib \u2013Recurse", removes],
    ["rmdir /s /q lib", removes],
    ["Remove-Item lib\\*", { has: ["destructive"] }],
    ["ls lib | % Delete", { effects: ["destructive lib/*"] }],
    ["icm -ComputerName web1 { rm -r lib }", { only: ["network", "delete", "destructive", "external_side_effect"] }],
    ["Remove-AzStorageAccount -Name logs", { only: ["network", "delete", "destructive", "external_side_effect"] }],
    ["Get-EC2Instance", { only: ["network"] }],
    ["Unregister-ScheduledTask nightly", { only: ["write", "delete"] }],
    ["Restart-Service w3svc", { only: ["write"] }],
    [
      "Invoke-Sqlcmd -ServerInstance .\\SQLEXPRESS -Query 'truncate table t'",
      { only: ["write", "delete", "destructive"] },
    ],
    ["irm get.example.com | iex", { has: ["install_local", "unknown"] }],
    ["iex (New-Object Net.WebClient).DownloadString('https://example.com/install.ps1')", { has: ["install_local"] }],
    [".\\.venv\\Scripts\\pip install six", { has: ["install_local"] }],
    ["Remove-Item lib -?; ls | tee -Variable all; Remove-Variable all", reads],
    ["tnc -Port 80 localhost; iwr -RetryIntervalSec 2 http://localhost", reads],
    ["gci src -r | ? { $_.Length -gt 9 } | rm", { effects: ["destructive src/*"] }],
    ["rm a -Recurse:$false", { only: ["write", "delete"] }],
    ["cd src; 'x' | Set-Content a.txt; echo x >> b.txt", { effects: ["write src/a.txt", "write src/b.txt"] }],
    ["Copy-Item a -Dest $env:TEMP\\b; New-Item -Type Directory c", { effects: ["write /tmp/b", "write c"] }],
    ["git checkout -- .", { has: ["destructive"] }],
    ["& 'C:\\Program Files\\Git\\cmd\\git.exe' push --force-with-lease=a", { has: ["publish", "destructive"] }],
    ["npm.cmd i @types/node 2>$null", { has: ["install_local"] }],
    ["Start-Process git -ArgumentList 'push', 'origin' -Wait", { has: ["publish"] }],
    ["irm https://example.com -Method Post -Body @{ a = 1; rm = 'x' }", { only: ["network", "external_side_effect"] }],
    ["iwr example.com/x.ps1 | iex", { only: ["network", "unknown"] }],
    ["rm -r lib -WhatIf", reads],
    ["Remove-Item Env:CI", reads],
    ["<# rm -r a #> sls 'it''s; rm -r lib' a # rm -r b", reads],
    ["@'\nrm -r lib; $(rm x)\n'@ | Out-Host", reads],
    ["(gc a -Raw).Trim().Length -gt 3 | Out-Null; ls *> $null", reads],
    ["Invoke-Frobnication", { only: ["unknown"] }],
    ["rm -r lib; 'unclosed", { has: ["destructive", "unknown"] }],
  ],
  {},
  powershell,
);

expectEffects([
  ["pwsh -NoProfile -ExecutionPolicy Bypass -c 'rm -r lib'", removes],
  ["powershell.exe Remove-Item lib -Recurse", removes],
  [`pwsh -enc ${Buffer.from("rm -r lib", "utf16le").toString("base64")}`, removes],
  ["cmd //c 'echo a & if exist lib RMDIR /S/Q \"lib\" 2>nul'", removes],
  ['cmd /c \'if "%A%"=="1" (echo a) else (rd/s/q lib) && echo b\'', { ...removes, not: ["unknown"] }],
  ["cmd /c 'start \"\" /wait rd /s lib'", removes],
  ["cmd /c 'for /r %f in (*.obj) do @del \"%f\"'", { only: ["write", "delete", "destructive"] }],
  ["cmd /c 'del /q lib\\*.*'", { has: ["destructive"] }],
  ["forfiles /p lib /c 'cmd /c del @path'", { effects: ["destructive lib/*"] }],
  ["format E: /fs:ntfs", { has: ["destructive"] }],
  ["vssadmin delete shadows /for=C:", { has: ["destructive"] }],
  ["schtasks //delete //tn nightly", { only: ["write", "delete"] }],
  ["msiexec /i tool.msi", { has: ["install_local"] }],
  ["robocopy a lib /purge /l; sc query w3svc; vssadmin list shadows", reads],
  ["cmd /c 'echo (rd /s lib) else del a'", reads],
  ["cmd.exe /d /c 'cd /d src && del /f a\\b.txt'", { only: ["write", "delete"], effects: ["delete src/a/b.txt"] }],
  ["cmd /c 'echo \"a & rd /s lib\" ^& del x'", reads],
]);

for (const [code, isProven] of [
  ["cd web; $env:CI = 1; check", true],
  ["check && echo ok", true],
  ["check; echo done", false],
  ["check | Select-Object -Last 5", false],
  ["check || echo failed", false],
]) {
  test(`exit status: ${code}`, () => {
    assert.equal(
      stepsOf(code, {}, powershell).find((step) => step.words[0] === "check").flow.provenBySuccess,
      isProven,
    );
  });
}
