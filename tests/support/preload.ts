import { afterAll, afterEach, setDefaultTimeout } from 'bun:test'
import { removeShared } from './installed.ts'
import { cleanUp } from './scratch.ts'

process.env.LANG = 'C.UTF-8'
delete process.env.LC_ALL
setDefaultTimeout(90_000)
afterEach(cleanUp, 60_000)
afterAll(removeShared)
