// Stands in for PowerShell, which does not run under Wine. It runs the `node …` that ends its script.
#include <wchar.h>
#include <windows.h>

int wmain(int count, wchar_t **arguments) {
  wchar_t *command = wcsstr(arguments[count - 1], L"node ");
  STARTUPINFOW startup = {
    .cb = sizeof startup,
    .dwFlags = STARTF_USESTDHANDLES,
    .hStdInput = GetStdHandle(STD_INPUT_HANDLE),
    .hStdOutput = GetStdHandle(STD_OUTPUT_HANDLE),
    .hStdError = GetStdHandle(STD_ERROR_HANDLE),
  };
  PROCESS_INFORMATION child;
  DWORD code = 127;
  if (command && CreateProcessW(NULL, command, NULL, NULL, TRUE, 0, NULL, NULL, &startup, &child)) {
    WaitForSingleObject(child.hProcess, INFINITE);
    GetExitCodeProcess(child.hProcess, &code);
  }
  return code;
}
