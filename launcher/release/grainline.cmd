@echo off
rem Runs a release of Grainline on its own Java, else on that of JAVA_HOME, else on that of the PATH.
setlocal
set "root=%~dp0."
set "java=java"
if defined JAVA_HOME if exist "%JAVA_HOME%\bin\java.exe" set "java=%JAVA_HOME%\bin\java.exe"
if exist "%root%\runtime\bin\java.exe" set "java=%root%\runtime\bin\java.exe"
if "%java%"=="java" where /q java || (
  echo error: Grainline needs Java, version 21 or newer, and found none. Install one, or set JAVA_HOME. 1>&2
  exit /b 2
)
"%java%" -cp "%root%\lib\*" -XX:+UseSerialGC -Xms96m -Xmn64m -Xss16m ^
  -Xlog:disable -XX:+DisplayVMOutputToStderr ^
  --enable-native-access=ALL-UNNAMED -Djava.util.logging.config.file=NUL ^
  -Dsun.misc.unsafe.memory.access=allow "-Dgrainline.checkout=%root%" ^
  %GRAINLINE_JAVA_OPTIONS% grainline.app.Main %*
exit /b %errorlevel%
