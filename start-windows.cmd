@echo off
rem Double-click this on Windows. It starts the site and opens the browser.
setlocal
title M.I.B. Tracker
pushd "%~dp0"
if not exist run.py goto packed

set "CHECK=import sys; sys.exit(sys.version_info < (3, 11) or sys.maxsize < 2**32)"
set "PYTHON=py.exe -3"
%PYTHON% -c "%CHECK%" >nul 2>nul
if "%errorlevel%"=="0" goto run
set "PYTHON=python.exe"
%PYTHON% -c "%CHECK%" >nul 2>nul
if "%errorlevel%"=="0" goto run
echo M.I.B. Tracker needs 64-bit Python 3.11 or later, which is free.
echo Install it from https://www.python.org/downloads/ and then double-click this file again.
goto failed

:packed
echo Unpack the ZIP file first: right-click it and choose Extract All.
echo Then double-click this file in the new folder.
goto failed

:run
%PYTHON% run.py serve --open %*
if not "%errorlevel%"=="0" goto failed
popd
exit /b 0

:failed
popd
pause
exit /b 1
