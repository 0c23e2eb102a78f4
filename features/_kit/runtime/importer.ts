/**
 * Imports dropped-in files with Node's own loader, which strips their types. One resolve hook gives them the running
 * plugin's kit and keeps their imports inside their own folder. It passes everyone else's imports on untouched.
 */
import { isUtf8 } from 'node:buffer'
import { readFileSync, realpathSync, statSync } from 'node:fs'
import modules, { type ModuleHooks, type ResolveHookSync } from 'node:module'
import { join, parse, relative, sep } from 'node:path'
import { fileURLToPath, pathToFileURL } from 'node:url'
import type { Feature } from '../api/feature.ts'
import { isInside } from '../base/paths.ts'
import { join as joinWords, messageOf, Refusal, type Text, type Words } from '../base/text.ts'
import { inTime } from './deadline.ts'
import { browserOnlyModule, KIT, kitModule, whileImporting } from './provided.ts'

/** Named outright, or Node would go by the `package.json` of some folder above, and warn if that has no `type`. */
const FORMATS: Record<string, string> = {
  '.ts': 'module-typescript',
  '.mts': 'module-typescript',
  '.js': 'module',
  '.mjs': 'module',
}

const PACKAGES = 'node_modules'

/** What to do about the errors that Node's own words leave unexplained. */
function adviceFor({ code, message }: NodeJS.ErrnoException): Text | undefined {
  if (code === 'ERR_UNSUPPORTED_TYPESCRIPT_SYNTAX') {
    return {
      en: 'Node only erases types, so write it without enums, namespaces and parameter properties, or build it in',
      zh: 'Node 只会擦除类型，请勿使用 enum、namespace 和参数属性，或将其构建进插件',
    }
  }
  if (message.includes('does not provide an export named'))
    return { en: 'if it is a type, import it with `import type`', zh: '若它是类型，请用 `import type` 导入' }
  if (/MODULE_NOT_FOUND|UNSUPPORTED_DIR_IMPORT/.test(code ?? ''))
    return {
      en: "an import of a file needs its whole name, such as './tally/count.ts'",
      zh: "导入文件须写全名，例如 './tally/count.ts'",
    }
  return undefined
}

export class Importer {
  readonly #folder: string
  readonly #url: string
  readonly #hooks: ModuleHooks

  /** `folder` is where the features folder is when no link leads elsewhere. */
  constructor(folder: string) {
    this.#folder = folder
    this.#url = `${pathToFileURL(folder).href}/`
    this.#hooks = modules.registerHooks({ resolve: this.#resolve })
  }

  /** Takes the hook out. Until then a feature may go on importing from its folder. */
  release(): void {
    this.#hooks.deregister()
  }

  /** The exports of one of the folder's files, or a refusal that says where and why it failed. */
  async load(entry: string, ms: number): Promise<Feature> {
    const path = join(this.#folder, entry)
    try {
      this.#checkFile(path)
      return await whileImporting(() => inTime(() => this.#import(path), ms))
    } catch (error) {
      throw error instanceof Refusal ? error : new Refusal(this.#explain(error))
    }
  }

  /** `require` runs a module at once, where a deadline can stop an endless loop. Only a top-level `await` needs more. */
  #import(path: string): Feature | Promise<Feature> {
    // `require` takes a format only from a load hook. This one serves the first load, which is the file's, and no other.
    const once = modules.registerHooks({
      load() {
        once.deregister()
        return { format: FORMATS[parse(path).ext], source: readFileSync(path, 'utf8'), shortCircuit: true }
      },
    })
    try {
      return modules.createRequire(path)(path)
    } catch (error) {
      if ((error as NodeJS.ErrnoException | undefined)?.code !== 'ERR_REQUIRE_ASYNC_MODULE') throw error
    } finally {
      once.deregister()
    }
    return import(pathToFileURL(path).href)
  }

  #explain(error: unknown): Words {
    if (!(error instanceof Error)) return messageOf(error)
    const short = (text: string): string => text.replaceAll(this.#url, '').replaceAll(this.#folder + sep, '')
    const frame = error.stack?.split('\n').find((line) => short(line) !== line && /:\d+\)?$/.test(line))
    const place = frame && /[^\s(]+?:\d+/.exec(short(frame))?.[0]
    const [message = ''] = short(error.message).split('\n')
    return joinWords([place ? `${message} (${place})` : message, adviceFor(error)], { en: '; ', zh: '；' })
  }

  /** Refuses a file that could be written by way of another folder, or that Node would misread. */
  #checkFile(path: string): void {
    const name = relative(this.#folder, path)
    const stats = statSync(path)
    if (!stats.isFile()) throw new Refusal({ en: `${name} is not a file`, zh: `${name} 不是文件` })
    if (realpathSync(path) !== path || stats.nlink > 1) {
      throw new Refusal({
        en: `${name} is reached by a link, so an agent could change it from elsewhere; put a copy in the folder instead`,
        zh: `${name} 经由链接引入，代理可能从别处改动它；请改为在该文件夹中放一份副本`,
      })
    }
    const bytes = readFileSync(path)
    if (!isUtf8(bytes) || bytes.includes(0))
      throw new Refusal({ en: `${name} is not UTF-8; save it as that`, zh: `${name} 不是 UTF-8 编码，请另存为 UTF-8` })
  }

  readonly #resolve: ResolveHookSync = (specifier, context, next) => {
    if (!context.parentURL?.startsWith(this.#url) || modules.isBuiltin(specifier)) return next(specifier, context)
    const parent = fileURLToPath(context.parentURL)
    const isPackage = (path: string): boolean => relative(this.#folder, path).split(sep).includes(PACKAGES)
    if (specifier === KIT || (specifier === '@sinclair/typebox' && !isPackage(parent)))
      return { url: kitModule(), shortCircuit: true }
    if (/^react(?:-dom)?(?:\/|$)|^\..*\.[jt]sx$/.test(specifier))
      return { url: browserOnlyModule(readFileSync(parent, 'utf8')), shortCircuit: true }
    if (/^[./]+_kit\//.test(specifier))
      throw new Refusal({ en: `replace ${specifier} with ${KIT}`, zh: `请把 ${specifier} 换成 ${KIT}` })

    const found = next(specifier, context)
    if (!found.url.startsWith('file:')) return found
    const path = fileURLToPath(found.url)
    const [top = ''] = relative(this.#folder, parent).split(sep)
    const { name } = parse(top)
    const allowed = [top, name, PACKAGES].some((own) => isInside(path, join(this.#folder, own)))
    if (!allowed) {
      throw new Refusal({
        en: `it imports ${specifier}, which is outside its own folder ${name}/ and the ${PACKAGES}/ beside it`,
        zh: `它导入了 ${specifier}，而后者不在它自己的文件夹 ${name}/ 或旁边的 ${PACKAGES}/ 中`,
      })
    }
    const format = isPackage(path) ? undefined : FORMATS[parse(path).ext]
    if (!format) return found
    this.#checkFile(path)
    return { ...found, format }
  }
}
