// The real DSH for Windows, under Wine, with pnpm and a stand-in for PowerShell on its PATH.
import { join } from 'node:path'
import { ensureCrossTools } from './cross-tools.ts'
import { cachedForPlatforms, unpackedFromNpm } from './downloads.ts'
import { hashFiles } from './files.ts'
import { root } from './paths.ts'
import { pipInstall, run } from './run.ts'
import { ensureWine, onWindows } from './wine.ts'

const WHEEL = '0.2.1rc2'
const PNPM = '@pnpm/exe.win32-x64@12.31.0'
const EXECUTABLE = 'deepseek_harness_runtime/runtime/deepseek-harness-sdk-runtime-win-x64.exe'

export async function windowsHost(preload: string) {
  // The executable finds its packed addons only from there.
  const { launcher, env } = await ensureWine({ startOnDriveC: true })
  const wheel = await cachedForPlatforms(`dsh-win-${WHEEL}`, (draft) =>
    pipInstall(draft, ['--platform=win_amd64', '--only-binary=:all:', `deepseek-harness-runtime-bin==${WHEEL}`]),
  )
  const folders = [await unpackedFromNpm(PNPM), await buildShell()]
  return {
    program: launcher[0]!,
    args: [...launcher.slice(1), join(wheel, EXECUTABLE)],
    env: {
      ...env,
      WINEPATH: [env.WINEPATH, ...folders.map(onWindows)].join(';'),
      NODE_OPTIONS: `--require ${JSON.stringify(onWindows(preload))}`,
    },
  }
}

function buildShell(): Promise<string> {
  const support = join(root, 'test/windows/support')
  return cachedForPlatforms(`pwsh-${hashFiles(support, ['pwsh.c']).slice(0, 12)}`, async (cwd) => {
    const options = ['-target', 'x86_64-windows-gnu', '-municode', '-o', 'pwsh.exe']
    run('python3', ['-m', 'ziglang', 'cc', join(support, 'pwsh.c'), ...options], { cwd, env: (await ensureCrossTools()).env })
  })
}
