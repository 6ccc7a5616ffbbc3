// Runs Playwright's driver so that it ends with Trawl and not before, and leaves nothing behind.
// It is the cli.js of a temporary folder, in which driver.js is a link to the real one.
const channels = require('node:diagnostics_channel');
const fs = require('node:fs');
const path = require('node:path');

const folder = path.dirname(__dirname);
const driver = fs.realpathSync(path.join(folder, 'driver.js'));

// playwright-go asks first for the version, which is not worth loading the driver for.
if (process.argv[2] === '--version') {
  console.log(require(path.join(path.dirname(driver), 'package.json')).version);
  return;
}

process.env.TMPDIR = folder;
// Either would let pages past the proxy that guards addresses.
delete process.env.PLAYWRIGHT_DISABLE_FORCED_CHROMIUM_PROXIED_LOOPBACK;
delete process.env.SELENIUM_REMOTE_URL;

// A terminal or a service manager signals the whole process group, and Trawl has yet to drain.
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => {});

// Trawl's end of the pipes closes however it ends. The driver kills Chromium on exit, and this
// handler is added late so that it runs after that.
function leave() {
  process.on('exit', () => fs.rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
  process.exit();
}
process.stdin.on('close', leave);
process.stdout.on('error', leave);

// Chromium leads a process group of its own, which Trawl kills if it or the driver stops answering.
channels.subscribe('child_process', ({ process: child }) => child.once('spawn', () => {
  if (child.spawnargs.includes('--remote-debugging-pipe')) fs.writeFileSync(path.join(folder, 'group'), String(child.pid));
}));

require(driver);
