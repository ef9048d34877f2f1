# The input arrives as JSON on standard input, and each short value also as INPUT_ and its name.
# What this prints is the tool's output. An exit code other than 0 is a failure.
$ErrorActionPreference = 'Stop'
[Console]::OutputEncoding = New-Object System.Text.UTF8Encoding $false

$who = $env:INPUT_WHO
if (-not $who) { $who = 'world' }
Write-Output "Hello, $who!"
