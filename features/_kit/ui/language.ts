/** The language of the page: DSH's, unless `pua.language` pins one for the session or for all. */
import { createContext, useContext } from 'react'
import { PAGE, type PageInfo } from '../api/endpoint.ts'
import { type Lang, say, type Words } from '../base/text.ts'
import { call } from './data.ts'
import { Signal } from './signal.ts'

/** The language of everything inside one of the plugin's places on the page. */
export const Language = /* @__PURE__ */ createContext<Lang>('en')

/** DSH's language, and what the host half has told the page. */
export const facts = /* @__PURE__ */ new Signal<PageInfo & { host: Lang }>({ host: 'en', pins: {}, commands: [] })

/** The language for a session, or with no id for the settings pages. */
export function languageFor(sessionId = ''): Lang {
  const { host, pins } = facts.get()
  return pins[sessionId in pins ? sessionId : ''] ?? host
}

/** Brings `facts` up to date, and tells the session which language the page is in. */
export async function sync(sessionId = ''): Promise<void> {
  // Without an answer the page stays as it is.
  const info = await call(PAGE, { sessionId, lang: facts.get().host }).catch(() => undefined)
  const known = facts.get()
  if (info) facts.set({ ...known, ...info, pins: { ...known.pins, ...info.pins } })
}

/** The function that picks this place's language from `Words`. */
export function useSay(): (words: Words) => string {
  const lang = useLang()
  return (words) => say(words, lang)
}

/** This place's language. */
export function useLang(): Lang {
  return useContext(Language)
}
