// Draws each dashboard of each story at 1440 px, and each page that a problem of the fleet links to.

import { mkdirSync } from 'node:fs';
import { join } from 'node:path';

import { build } from 'esbuild';
import { chromium } from 'playwright-core';

import { open, shown } from './dashboard.js';
import { record, stage, stories } from './fleet.js';

const [tools, , folder] = process.argv.slice(2);
const FIRST_SCREEN = { width: 1440, height: 1040 };

const loader = { '.woff': 'dataurl', '.woff2': 'dataurl' };
const define = { 'process.env.NODE_ENV': '"production"', global: 'window' };
await build({ entryPoints: ['page.jsx'], bundle: true, outdir: 'out', jsx: 'automatic', loader, define, external: ['monaco-editor'] });

mkdirSync(folder, { recursive: true });
const browser = await chromium.launch({ executablePath: join(tools, 'chromium') });

/** Grafana cuts a cell's text where it is wider than its column. */
function cutOffCells() {
  const parts = [...document.querySelectorAll('[role=gridcell], [role=columnheader], [role=columnheader] *')];
  return parts.filter((part) => part.scrollWidth > part.clientWidth + 1 && part.clientWidth).map((part) => part.textContent);
}

async function draw({ stop, ...site }, address, name) {
  const page = await browser.newPage({ viewport: FIRST_SCREEN });
  page.on('pageerror', (error) => {
    throw error;
  });
  // The page has Prometheus's origin, so that it may query it.
  const html = '<!doctype html><link rel=stylesheet href=/out/page.css><body style=margin:0><div id=page></div><script src=/out/page.js></script>';
  await page.route('**/page', (route) => route.fulfill({ contentType: 'text/html; charset=utf-8', body: html }));
  await page.route('**/out/*', (route) => route.fulfill({ path: `out/${route.request().url().split('/').at(-1)}` }));
  await page.route('**/img/icons/**', (route) =>
    route.fulfill({ path: `../node_modules/@grafana/ui/dist/public/${route.request().url().match(/img\/icons.*/)[0]}` }),
  );
  await page.goto(`${site.prometheus}/page`);
  await page.evaluate(() => Promise.all([400, 500].map((weight) => document.fonts.load(`${weight} 14px Inter`))));
  await page.evaluate(([site, address]) => window.show(site, address), [site, address]);
  await page.waitForSelector('section svg');
  await page.waitForLoadState('networkidle');
  if (address.endsWith('overview')) await page.screenshot({ path: join(folder, `${name}.first-screen.png`) });
  const height = await page.evaluate(() => document.querySelector('main').offsetHeight);
  await page.setViewportSize({ ...FIRST_SCREEN, height });
  await page.screenshot({ path: join(folder, `${name}.png`) });
  for (const text of new Set(await page.evaluate(cutOffCells))) {
    console.error(`${name}: cut off: ${text}`);
    process.exitCode = 1;
  }
  await page.close();
}

const scrapes = await record({ labels: ['team'] });
for (const [name, story] of Object.entries(stories)) {
  const site = await stage(story, scrapes);
  for (const { uid } of site.dashboards) await draw(site, `/d/${uid}`, `${name}.${uid}`);
  if (name === 'fleet') {
    const [problems] = (await open(site, '/d/kubegap-overview')).panels.find(({ type }) => type === 'table').frames;
    const summary = problems.fields.find((field) => field.name === 'summary');
    for (const row of summary.values.keys()) await draw(site, shown(summary, row).link, `${name}.link-${row + 1}`);
  }
  site.stop();
}
await browser.close();
