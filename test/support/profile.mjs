// Puts a plugin, or none, into a profile of a DSH home.
import { cpSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { ensureFolder, hashFiles, withDraftFolder } from '../../scripts/lib/files.ts'
import { cacheDir, stagedPackage } from '../../scripts/lib/paths.ts'
import { pathOn } from './dialects.mjs'
import { runDsh } from './dsh-cli.mjs'

export const profileDir = (home, profile) => join(home, 'profiles', profile)
export const pluginDir = (home, profile) => join(profileDir(home, profile), 'node_modules/dsh-task-control')

const addPlugin = (version, home, profile, folder) =>
  runDsh(version, ['plugin', '--profile', profile, 'add', `file:${pathOn(version, resolve(folder))}`], { home })

/** The profile as a real `dsh plugin add` leaves it. That takes seconds, so it is made once per manifest. */
async function templateOf(version, profile) {
  if (!existsSync(stagedPackage)) throw new Error('The plugin is not built. Run `npm run build`.')
  const manifestHash = hashFiles(stagedPackage, ['package.json']).slice(0, 12)
  const template = join(cacheDir, 'profiles', `${version}-${profile}-${manifestHash}`)
  await ensureFolder(template, (draft) => withDraftFolder(async (scratch) => {
    const home = join(scratch, 'dsh')
    await addPlugin(version, home, profile, stagedPackage)
    rmSync(pluginDir(home, profile), { recursive: true })
    cpSync(profileDir(home, profile), draft, { recursive: true })
  }))
  return template
}

/** `plugin` is true for the current build, false for none, or the folder of another. Keeps a matching install. */
export async function installProfile(version, home, profile, plugin) {
  const stamp = join(home, 'profiles', `${profile}.installed`)
  const wanted = JSON.stringify({ version, plugin })
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === wanted) return

  // The second folder is where DSH links its own packages, which are another version's by now.
  for (const folder of [profileDir(home, profile), join(home, 'profiles/node_modules')]) {
    rmSync(folder, { recursive: true, force: true })
  }
  mkdirSync(join(home, 'profiles'), { recursive: true })
  if (plugin === true) {
    cpSync(await templateOf(version, profile), profileDir(home, profile), { recursive: true })
    cpSync(stagedPackage, pluginDir(home, profile), { recursive: true })
  } else if (plugin) {
    await addPlugin(version, home, profile, plugin)
  }
  writeFileSync(stamp, wanted)
}
