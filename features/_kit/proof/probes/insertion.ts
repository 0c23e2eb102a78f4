/**
 * Writes probes into source text without moving a line. A probe makes an entry in the marks folder the first time it
 * runs in a process, so nothing waits for an exit. Each needs no import, type or file of the project's.
 */
import { join } from 'node:path'
import { digest } from '../../base/digest.ts'
import { type Language, tokensOf } from './lexer.ts'
import type { Site } from './outline.ts'

/** A site, and the number of the mark that its probe leaves. */
interface Probe extends Site {
  id: number
}

interface Mark {
  id: number
  path: string
  /** An identifier for this mark, and one for this file, in this experiment. */
  key: string
  fileKey: string
}

interface Dialect {
  /** The text that goes at the site's start, and at its end if it has one. */
  probe(mark: Mark, form: Site['form']): readonly [opening: string, closing: string]
  /** Adds what the probes of a file share. */
  finish(text: string, fileKey: string, slots: number): string
}

const quote = JSON.stringify

function asStatement(statement: string, form: Site['form']): [string, string] {
  return [form === 'braces' ? `{${statement}` : statement, '}']
}

/**
 * Held in a string, where no compiler, bundler or coverage tool reads it. It makes a link, which tests seldom spy on,
 * and turns to a process if `fs` is faked. Where it can do neither it throws: a failed check is no false "never ran".
 */
function javaScriptMarker(path: string): string {
  return [
    `var p=${quote(path)},r=function(n){return process.getBuiltinModule?process.getBuiltinModule(n):process.mainModule.require(n)},f=r('fs');`,
    `try{f.symlinkSync('ran',p)}catch(e){}try{if(f.readlinkSync(p)==='ran')return 1}catch(e){}`,
    `r('child_process').execFileSync('/bin/sh',['-c','[ -h "$0" ]||: >"$0"',p]);return 1`,
  ].join('')
}

const PYTHON_BUILTINS = '__build_class__.__self__'
const RUST_LINTS =
  'warnings,unused,unused_qualifications,clippy::all,clippy::pedantic,clippy::nursery,clippy::restriction'

/** It includes no header, which would come before the file's own feature macros. */
const cPrelude = (slots: number): string => `#ifndef PROCTOR_PROBES
#define PROCTOR_PROBES
#ifdef __cplusplus
extern "C" {
#else
#pragma GCC diagnostic ignored "-Wdeclaration-after-statement"
#endif
#ifdef __APPLE__
extern int proctor_mkdir(const char *, unsigned) __asm__("_mkdir");
extern int *proctor_errno(void) __asm__("___error");
#else
extern int proctor_mkdir(const char *, unsigned) __asm__("mkdir");
extern int *proctor_errno(void) __asm__("__errno_location");
#endif
void proctor_ran(int, const char *);
__attribute__((weak)) void proctor_ran(int proctor_id, const char *proctor_path) {
  static int proctor_seen[${slots}];
  if (!__atomic_load_n(&proctor_seen[proctor_id], __ATOMIC_RELAXED)) {
    int proctor_saved = *proctor_errno();
    proctor_mkdir(proctor_path, 0777);
    *proctor_errno() = proctor_saved;
    __atomic_store_n(&proctor_seen[proctor_id], 1, __ATOMIC_RELAXED);
  }
}
#ifdef __cplusplus
}
#endif
#endif
#line 1
`

const DIALECTS: Record<Language, Dialect> = {
  js: {
    probe({ path, key }, form) {
      // `Object(…)` has the type `any`, and a property of a built-in function is no leaked global.
      const seen = `Object(decodeURI).${key}`
      const probe = `${seen}||(${seen}=decodeURI.constructor(${quote(javaScriptMarker(path))})())`
      // The last arm of a choice reaches as far as an arrow's body does, and keeps its type.
      return form === 'expression' ? [`!(${probe})?(()=>{throw 0})():`, ''] : asStatement(`;${probe};`, form)
    },
    finish: (text) =>
      text.replace(/^\uFEFF?(?:#!.*\r?\n)?(?!\/\/\/|\s*\/\*)/, (start) =>
        start.length || !text.startsWith('#!') ? `${start}/* eslint-disable */` : start,
      ),
  },
  py: {
    probe({ path, key }, form) {
      const marker = `import builtins,posix\ntry:posix.mkdir(${quote(path)})\nexcept FileExistsError:pass\nbuiltins.${key}=1`
      const probe = `'${key}' not in ${PYTHON_BUILTINS}.__dict__ and ${PYTHON_BUILTINS}.exec(${quote(marker)},{})`
      return form === 'expression' ? [` (${probe} or (`, '))'] : [`(${probe});`, '']
    },
    finish: (text) => `${text}\n# flake8: noqa\n# mypy: ignore-errors\n# pylint: skip-file\n`,
  },
  go: {
    probe: ({ id, path, fileKey }, form) => asStatement(`${fileKey}(${id},${quote(path)});`, form),
    finish(text, key, slots) {
      const at = tokensOf(text, 'go', false)[1]?.to
      return `${text.slice(0, at)};import(${key}os "os";${key}atomic "sync/atomic")${text.slice(at)}
var ${key}seen [${slots}]uint32
func ${key}(id int, path string) {
if ${key}atomic.LoadUint32(&${key}seen[id]) == 0 { _ = ${key}os.Mkdir(path, 0777); ${key}atomic.StoreUint32(&${key}seen[id], 1) }
}
`
    },
  },
  rs: {
    probe({ path, key }, form) {
      const once = 'extern crate std as s;static ONCE:s::sync::Once=s::sync::Once::new();'
      const marker = `fn ${key}(){${once}ONCE.call_once(||{let _r=s::fs::create_dir(${quote(path)});});}`
      return asStatement(`{#![allow(${RUST_LINTS})]${marker}${key}();}`, form)
    },
    finish: (text) => text,
  },
  c: {
    probe: ({ id, path }, form) => asStatement(`proctor_ran(${id},${quote(path)});`, form),
    finish: (text, _key, slots) => cPrelude(slots) + text.replace(/^\uFEFF/, ''),
  },
}

/** The text of a file with its probes. `slots` is the number of marks in the whole experiment. */
export function insertProbes(
  file: { path: string; text: string; language: Language },
  probes: readonly Probe[],
  marks: string,
  slots: number,
): string {
  const dialect = DIALECTS[file.language]
  const keyOf = (text: string): string => `ran_${digest(text).replace(/\W/g, '').slice(0, 8).toLowerCase()}`
  const [experimentKey, fileKey] = [keyOf(marks), keyOf(file.path)]
  const edits = probes.flatMap(({ id, form, at, end }) => {
    const mark = { id, path: join(marks, String(id)), key: `${experimentKey}_${id}`, fileKey }
    const [opening, closing] = dialect.probe(mark, form)
    // At one offset, what ends there is closed first, and what reaches furthest is opened first.
    const open = {
      at,
      order: end === undefined ? 1 : 2 + 1 / end,
      text: at < file.text.length ? opening : `\n${opening}`,
    }
    return end === undefined ? [open] : [open, { at: end, order: 0, text: closing }]
  })
  edits.sort((one, other) => one.at - other.at || one.order - other.order)
  const parts = edits.map(({ at, text }, index) => file.text.slice(edits[index - 1]?.at ?? 0, at) + text)
  return dialect.finish(parts.join('') + file.text.slice(edits.at(-1)?.at), fileKey, slots)
}
