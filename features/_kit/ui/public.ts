/** The half of `dsh-proctor/kit` that works in the browser. */
export { call, refresh, useAction, useData } from './data.ts'
export { useDraft } from './draft.ts'
export { Field, type FieldProps } from './form.tsx'
export { useLang, useSay } from './language.ts'
export { type Found, List, useHostRows, useRows } from './list.tsx'
export {
  Badge,
  Button,
  type ButtonProps,
  Disclosure,
  Facts,
  Heading,
  Loaded,
  Note,
  Row,
  Stack,
  TextBlock,
  type Tone,
} from './views.tsx'
