// A DSH plugin that prints, as DSH exits, the longest block of its event loop from the first step on, and its peak memory.
export function apply(ctx) {
  let longest = 0
  // The kernel's own peak starts from that of the process that started this one.
  let megabytes = 0
  const off = ctx.on('agent/pre-step', (_step, next) => {
    off()
    let last = performance.now()
    setInterval(() => {
      const now = performance.now()
      longest = Math.max(longest, now - last)
      megabytes = Math.max(megabytes, process.memoryUsage.rss() / 2 ** 20)
      last = now
    }, 1).unref()
    return next()
  })
  process.on('exit', () => {
    process.stderr.write(`load ${JSON.stringify({ longest, megabytes })}\n`)
  })
}
