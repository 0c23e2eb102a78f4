/** Redraws docs/images from the installed tarball and a scripted model: `bun tests/screenshots.ts`. */
import { join } from 'node:path'
import { browse, openSettings, pick, sees, type } from './support/browser.ts'
import { web } from './support/installed.ts'
import { bash, rewrite } from './support/model.ts'
import { ROOT } from './support/paths.ts'
import { FIXED, failing, TEST } from './support/projects.ts'
import { cleanUp, writeFiles } from './support/scratch.ts'

const runTests = bash('npm test', { description: 'Run the tests' })
const script = [runTests, rewrite('test/sum.test.js', TEST.replace(', 5)', ', -1)')), runTests, 'All tests pass now.']

try {
  const dsh = await web({ files: failing, script })
  const page = await browse(dsh, { width: 1120, height: 800 })
  async function shoot(name, clip) {
    await page.mouse.move(0, 0)
    await page.waitForTimeout(500)
    await page.screenshot({ path: join(ROOT, 'docs/images', `${name}.png`), clip })
  }

  await page.getByRole('button', { name: 'PUA: off' }).waitFor()
  await type(page, 'Make the failing test pass')
  await page.getByRole('article', { name: 'Receipt' }).getByRole('button').click()
  await page.getByRole('button', { name: 'Accept' }).waitFor()
  // The sidebar names the temporary workspace.
  await shoot('receipt', { x: 284, y: 76, width: 830, height: 700 })

  await pick(page, 'Turn on')
  await pick(page, 'Options')
  const options = page.getByRole('dialog', { name: 'PUA options' })
  await sees(options, 'inherited')
  await shoot('options', await options.boundingBox())
  await page.keyboard.press('Escape')

  writeFiles(dsh.cwd, failing)
  script.push('Done.', rewrite('sum.js', FIXED), 'Fixed: sum subtracted.')
  await type(page, '/pua loop "Fix sum" --verify "npm test"')
  await sees(page.getByRole('article'), 'with proof')
  const settings = await openSettings(page, 'Proctor')
  await sees(settings, 'tokens added')
  await shoot('settings', await settings.boundingBox())
} finally {
  await cleanUp()
}
