// Everything that the tests and benchmarks need besides the npm packages and Rust.
import { existsSync } from 'node:fs'
import { ensureHost, hostVersions } from './hosts.ts'
import { Failure, findOnPath, outputOf, run } from './run.ts'

const MAC_CHROME = '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome'

export function findChromium(): string | undefined {
  return process.env.CHROMIUM
    ?? findOnPath('chromium', 'chromium-browser', 'google-chrome')
    ?? (existsSync(MAC_CHROME) ? MAC_CHROME : undefined)
}

export function findFirefox(): string | undefined {
  return findOnPath('firefox', 'firefox-esr')
}

/** By their names in Debian. Other systems bring their own sandbox and Chinese fonts. */
function missingPackages(): string[] {
  const isLinux = process.platform === 'linux'
  return Object.entries({
    'chromium': findChromium(),
    'bubblewrap': !isLinux || findOnPath('bwrap'),
    'tmux': findOnPath('tmux'),
    'fonts-wqy-microhei': !isLinux || outputOf('fc-list', [':lang=zh']),
  }).filter(([, found]) => !found).map(([name]) => name)
}

/** Installs them when run as root on Debian, and otherwise says what is missing. */
export function installSystemPackages(missing: string[], ...hints: string[]): void {
  if (missing.length === 0) return
  if (process.getuid?.() !== 0 || !findOnPath('apt-get')) {
    throw new Failure([
      `The tests need these system packages: ${missing.join(', ')}.`,
      `On Debian: sudo apt-get install ${missing.join(' ')}`,
      ...hints,
    ].join('\n'))
  }
  console.error(`Installing ${missing.join(', ')}`)
  run('apt-get', ['update', '-qq'])
  run('apt-get', ['install', '-qq', '--no-install-recommends', 'fontconfig', ...missing], {
    env: { DEBIAN_FRONTEND: 'noninteractive' },
    stdio: ['ignore', 'ignore', 'inherit'],
  })
}

export async function setUp(): Promise<void> {
  installSystemPackages(
    missingPackages(),
    'Any Chinese font will do, and CHROMIUM may name a Chrome or Chromium that is not on PATH.',
  )
  for (const version of hostVersions) await ensureHost(version)
}
