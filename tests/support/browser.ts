/** Chromium on DSH's web page. Without a browser its tests are skipped loudly, except in CI, where they fail. */
import { test } from 'bun:test'
import { chromium } from 'playwright-core'
import { TESTING } from './paths.ts'
import { afterFile, detach, later } from './scratch.ts'

/** Later releases edit in a `contenteditable`. */
const composer = (page) => page.locator('textarea, [data-composer-input]').first()

/** The headless shell draws the same pages as the whole browser, for two thirds of the work. */
const CHROMIUM = process.env.CHROMIUM || Bun.which('chromium-headless-shell') || Bun.which('chromium')
const MISSING = 'no `chromium-headless-shell` or `chromium` on PATH, and CHROMIUM is not set'

const FLAGS = [
  // Nothing but loopback resolves, so neither the page nor the browser's own services can reach out.
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
  '--disable-gpu',
]

/** With no GPU, drawing DSH's blurs, shadows and endless animations is half of the browser's work. None moves a box. */
const NO_EFFECTS = `*, ::before, ::after {
  animation-duration: 0s !important; animation-iteration-count: 1 !important; transition: none !important;
  backdrop-filter: none !important; box-shadow: none !important; caret-animation: manual !important }`

function addStyles(css) {
  const sheet = new CSSStyleSheet()
  sheet.replaceSync(css)
  document.adoptedStyleSheets.push(sheet)
}

/** One browser serves all the tests of a file. Each page has its own cookies, storage and cache. */
let running

async function launch() {
  if (!CHROMIUM) throw new Error(MISSING)
  if (running?.isConnected()) return running
  const browser = await chromium.launch({ executablePath: CHROMIUM, args: FLAGS })
  afterFile(() => browser.close())
  running = browser
  return browser
}

/** A test that needs the browser. */
export function browserTest(name, run) {
  if (CHROMIUM || process.env.CI) return test(name, run, 300_000)
  console.warn(`SKIPPED, ${MISSING}: ${name}`)
  test.skip(name, run)
}

/**
 * Opens the page of a DSH started by `web()`, and returns Playwright's page once the composer is there.
 * `page.errors` collects uncaught errors, and `page.calls` the names of the plugin's endpoints as they are called.
 * In a test it is drawn without blurs, shadows and animations.
 */
export async function browse(dsh, { lang = 'en', dark = false, width = 1280, height = 860, scale = 1 } = {}) {
  const browser = await launch()
  const page = await browser.newPage({
    locale: lang === 'zh' ? 'zh-CN' : 'en-US',
    colorScheme: dark ? 'dark' : 'light',
    viewport: { width, height },
    deviceScaleFactor: scale,
  })
  later(() => page.context().close())
  if (TESTING) await page.addInitScript(addStyles, NO_EFFECTS)
  page.setDefaultTimeout(45_000)
  page.errors = []
  page.calls = []
  page.on('pageerror', (error) => page.errors.push(error.message))
  page.on('request', (request) => page.calls.push(...(/\/proctor\/(.+)/.exec(request.url())?.slice(1) ?? [])))
  await page.goto(dsh.entry)
  await composer(page).waitFor()
  return page
}

/** Makes something, such as a server and its page, when a test of this file first asks, and keeps it for the others. */
export function forFile(make) {
  let made
  return () => {
    made ??= make().finally(() => afterFile(detach()))
    return made
  }
}

/** Holds back the page's next call to an endpoint, and returns what lets it through. */
export async function holdCalls(page, endpoint) {
  const { promise, resolve } = Promise.withResolvers()
  await page.route(`**/proctor/${endpoint}`, (route) => promise.then(() => route.continue()), { times: 1 })
  return resolve
}

/** The plugin's text on show with less than 4.5:1 of contrast, and its controls that are under 24 px high. */
export const hardToUse = (page) =>
  page.evaluate(() => {
    const canvas = new OffscreenCanvas(1, 1).getContext('2d', { willReadFrequently: true })
    function luminance(layers) {
      for (const colour of ['#fff', ...layers]) {
        canvas.fillStyle = colour
        canvas.fillRect(0, 0, 1, 1)
      }
      const [r, g, b] = [...canvas.getImageData(0, 0, 1, 1).data]
        .map((byte) => byte / 255)
        .map((part) => (part <= 0.04045 ? part / 12.92 : ((part + 0.055) / 1.055) ** 2.4))
      return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05
    }
    const behind = (node) => (node ? [...behind(node.parentElement), getComputedStyle(node).backgroundColor] : [])
    return [...document.querySelectorAll('.pr *')].flatMap((node) => {
      if (!node.checkVisibility() || node.closest('[aria-disabled]')) return []
      const name = node.placeholder || node.textContent.slice(0, 40)
      const { height } = node.getBoundingClientRect()
      if (node.matches('button,input,select') && height < 24) return [`${height} px: ${name}`]
      if (!node.placeholder && ![...node.childNodes].some((child) => child.nodeType === Node.TEXT_NODE)) return []
      const { color } = getComputedStyle(node, node.placeholder ? '::placeholder' : null)
      const [ground, ink] = [luminance(behind(node)), luminance([...behind(node), color])]
      const ratio = Math.max(ground / ink, ink / ground)
      return ratio < 4.5 ? [`${ratio.toFixed(1)}:1: ${name}`] : []
    })
  })

/** Opens the settings page with this title, and returns the dialog. */
export async function openSettings(page, title) {
  const dialog = page.getByRole('dialog', { name: /^(?:Settings|设置)$/ })
  if (!(await dialog.isVisible())) await page.getByRole('button', { name: /^(?:Settings|设置)$/ }).click()
  await dialog.getByRole('navigation').getByRole('button', { name: title, exact: true }).click()
  return dialog
}

/** Resolves once `text` (a string or a pattern) is visible inside a page or a locator. */
export const sees = (scope, text) => scope.getByText(text).filter({ visible: true }).first().waitFor()

/** Types a message or a command into the composer, and sends it. */
export async function type(page, text) {
  await composer(page).fill(text)
  await page.keyboard.press('Enter')
}

/** Picks an item from the menu of the composer's PUA entry. */
export async function pick(page, item) {
  await page.getByRole('button', { name: /^PUA[:：]/ }).click()
  await page.getByRole('menu', { name: 'PUA' }).getByText(item, { exact: true }).click()
}
