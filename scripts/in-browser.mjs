// Runs a module of this repository in headless Chromium, and prints what its `run(options)` returns as JSON.
// Usage: node scripts/in-browser.mjs MODULE FOLDER [OPTIONS_JSON]
// The page reads FOLDER under /files/, and writes to it by POST.
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { chromium } from 'playwright-core';

const [module, folder, options = '{}'] = process.argv.slice(2);
const root = path.dirname(path.dirname(fileURLToPath(import.meta.url)));
const imports = {
  three: '/node_modules/three/build/three.module.js',
  'three/addons/': '/node_modules/three/examples/jsm/',
  '@pixiv/three-vrm': '/node_modules/@pixiv/three-vrm/lib/three-vrm.module.min.js',
  '@pixiv/three-vrm-animation': '/node_modules/@pixiv/three-vrm-animation/lib/three-vrm-animation.module.js',
  'pixi.js': '/node_modules/pixi.js/dist/pixi.min.mjs',
};
const PAGE = `<!doctype html><link rel="icon" href="data:,"><script type="importmap">${JSON.stringify({ imports })}</script>`;
const TYPES = { '.html': 'text/html', '.js': 'text/javascript', '.mjs': 'text/javascript' };

const server = http.createServer(async (request, response) => {
  try {
    const url = path.posix.normalize(decodeURIComponent(request.url.split('?')[0]));
    if (url === '/') return response.writeHead(200, { 'content-type': 'text/html' }).end(PAGE);
    const file = url.startsWith('/files/') ? path.join(folder, url.slice(7)) : path.join(root, url);
    if (request.method === 'POST' && url.startsWith('/files/')) {
      await fs.promises.writeFile(file, request);
      return response.end(String(process.uptime()));
    }
    const body = await fs.promises.readFile(file);
    response.writeHead(200, { 'content-type': TYPES[path.extname(file)] ?? 'application/octet-stream' }).end(body);
  } catch (error) {
    response.writeHead(404).end(error.message);
  }
});
await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));

const browser = await chromium.launch({
  executablePath: process.env.PATH.split(path.delimiter)
    .flatMap((dir) => ['chromium', 'chromium-browser'].map((name) => path.join(dir, name)))
    .find((file) => fs.existsSync(file)),
  chromiumSandbox: process.getuid?.() !== 0, // root cannot have one
  args: ['--disable-quic', '--no-first-run', '--disable-background-networking', '--disable-component-update',
    '--disable-sync', '--use-gl=angle', '--use-angle=gl-egl', '--ignore-gpu-blocklist'],
  env: { ...process.env, EGL_PLATFORM: 'surfaceless' }, // Mesa without an X server
});
try {
  const page = await browser.newPage();
  page.on('console', (message) => message.type() === 'error' && console.error(message.text()));
  page.on('pageerror', (error) => console.error(error.message));
  // An exported page names its libraries on a CDN. Here they are the installed ones, and nothing else is fetched.
  await page.route((url) => url.hostname !== '127.0.0.1', (route) => {
    const [, name, file] = route.request().url().match(/\/npm\/(.+?)@[\d.]+\/(.+)/) ?? [];
    const headers = { 'access-control-allow-origin': '*' };
    return name ? route.fulfill({ path: path.join(root, 'node_modules', name, file), headers }) : route.abort();
  });
  await page.goto(`http://127.0.0.1:${server.address().port}/`);
  const run = async ([url, given]) => (await import(url)).run(given);
  console.log(JSON.stringify(await page.evaluate(run, [`/${module}`, JSON.parse(options)])));
} finally {
  await browser.close();
  server.close();
}
