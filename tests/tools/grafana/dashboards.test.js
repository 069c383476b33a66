// What the dashboards show, cell by cell, and where their links lead.

import assert from 'node:assert/strict';
import { after, test } from 'node:test';

import { isVisible, open, shown, theme, titleOf } from './dashboard.js';
import { record, stage, stories } from './fleet.js';

const [EUROPE, AMERICA] = ['prod-eu-west-1', 'prod-us-east-1'];
const OVERVIEW = '/d/kubegap-overview';
const PROBLEMS = 'Needs somebody now';
const COUNTS = ['Critical', 'Warning', 'Info', 'Waiting'];
const color = (name) => theme.visualization.getColorByName(name).toLowerCase();

const sites = [];
after(() => sites.forEach((site) => site.stop()));

async function staged(story, scrapes) {
  sites.push(await stage(stories[story], scrapes));
  return sites.at(-1);
}

/** Each panel by its title: a table's rows, or else its series, each with its name and its last value. */
async function read(site, address) {
  const rows = (frame) => {
    const row = (_, i) => frame.fields.filter(isVisible).map((field) => [titleOf(field, frame), shown(field, i)]);
    return Array.from({ length: frame.length }, row).map(Object.fromEntries);
  };
  const series = (frame) => {
    const [time, value] = frame.fields;
    const hoursAgo = [0, -1].map((end) => Math.round((site.now - time.values.at(end)) / 900e3) / 4);
    return { name: titleOf(value, frame).trim().replace(/ +/g, ' '), hoursAgo, ...shown(value, frame.length - 1) };
  };
  const { panels } = await open(site, address);
  return Object.fromEntries(panels.map(({ title, type, frames }) => [title, frames.flatMap(type === 'table' ? rows : series)]));
}

const column = (rows, title) => rows.map((row) => row[title]?.text);
const texts = (rows) => rows.map((row) => Object.values(row).map(({ text }) => text));
const names = (series) => series.map(({ name }) => name).sort();
const listed = (page) => [...page[PROBLEMS], ...page['Waiting to alert']];
const isGreen = (tile) => tile.color.toLowerCase() === color('green');

const scrapes = await record({ labels: ['team'] });
const [demo, fleet, oneBlind, allGone] = await Promise.all(Object.keys(stories).map((story) => staged(story, scrapes)));

test('every panel and variable has data in some story, and no cell holds the words of an empty panel', async () => {
  const neverFilled = new Set();
  for (const { uid } of fleet.dashboards) {
    const pages = await Promise.all([demo, fleet, oneBlind].map((site) => read(site, `/d/${uid}`)));
    const { panels, variables, source } = await open(fleet, `/d/${uid}`);
    for (const { title, type, fieldConfig } of panels.filter(({ targets }) => targets)) {
      const contents = pages.flatMap((page) => page[title]);
      if (!contents.length) neverFilled.add(title);
      if (type === 'table') assert.ok(!texts(contents).flat().includes(fieldConfig.defaults.noValue), title);
    }
    for (const { type, name, query } of variables.list.filter(({ type }) => type === 'query')) {
      assert.notDeepEqual(await source.labelValues(variables.interpolate(query)), [], `${type} ${name}`);
    }
    for (const { expr } of fleet.dashboards.find((it) => it.uid === uid).annotations.list) {
      assert.equal((await source.series({ expr: variables.interpolate(expr) })).length, 1, expr);
    }
  }
  // A panel that every family has may be empty for one of them. A recorded counter does not rise.
  const shared = [PROBLEMS, 'What to do', 'Waiting to alert', 'Affected objects', 'What was wrong', 'Errors', 'Left out'];
  assert.deepEqual([...neverFilled].filter((title) => !shared.includes(title)), []);
});

test('each problem has one row, gravest first, and the counts agree with the rows', async () => {
  const page = await read(fleet, OVERVIEW);
  const published = [...scrapes.demo, ...scrapes.morning].filter((line) => line.startsWith('kubegap_problem_info{'));
  const summaries = published.map((line) => JSON.parse(line.match(/summary=("(?:[^"\\]|\\.)*")/)[1]));
  assert.deepEqual(column(listed(page), 'Problem').sort(), summaries.sort());

  const severities = column(page[PROBLEMS], 'Severity');
  const bySeverity = ['critical', 'warning', 'info'].map((name) => severities.filter((it) => it === name));
  assert.deepEqual(severities, bySeverity.flat());
  const counts = [...bySeverity, page['Waiting to alert']].map(({ length }) => [String(length)]);
  assert.deepEqual(COUNTS.map((title) => page[title].map(({ text }) => text)), counts);

  assert.deepEqual(Object.keys(page[PROBLEMS][0]), ['Severity', 'Cluster', 'Problem', 'Kind', 'Check', 'Since', 'team']);
  const warnings = page[PROBLEMS].filter((row) => row.Severity.text === 'warning');
  assert.deepEqual(column(warnings, 'Since').slice(0, 2), ['a month ago', '9 hours ago']);
  assert.deepEqual(names(page.Coverage), ['No cluster is blind']);
  const criticalIn = (cluster) => page[PROBLEMS].filter((row) => row.Cluster.text === cluster && row.Severity.text === 'critical');
  const clusters = page.Clusters.map((row) => [row.Cluster.text, Number(row.Critical.text)]);
  assert.deepEqual(clusters.sort(), [EUROPE, AMERICA].map((cluster) => [cluster, criticalIn(cluster).length]));
});

test('a problem links to itself alone, with its first step and its objects, and a check to its own runbook', async () => {
  for (const site of [demo, fleet]) {
    for (const row of listed(await read(site, OVERVIEW))) {
      const page = await read(site, row.Problem.link);
      assert.deepEqual(column(listed(page), 'Problem'), [row.Problem.text], row.Problem.link);
      assert.notEqual(page['What to do'][0]['First step'].text, '');
      assert.ok(column(page['Affected objects'], 'Check').includes(row.Check.text), row.Problem.link);

      const runbooks = Object.keys(await read(site, row.Check.link));
      assert.deepEqual(runbooks.map((title) => title.toLowerCase()), [`kubegap${row.Check.text.replaceAll('-', '')}`]);
    }
  }
});

test('a link leads to children in other namespaces, from an object that has none, and to one cluster', async () => {
  const { [PROBLEMS]: rows, Clusters } = await read(fleet, OVERVIEW);
  const linkOf = (kind) => rows.find((row) => row.Kind.text === kind).Problem.link;
  const pool = await read(fleet, linkOf('ClusterPool'));
  assert.deepEqual([pool.Terminating.length, pool.Orphaned.length], [3, 3]);
  assert.match(linkOf('PersistentVolume'), /var-cluster=prod-us-east-1&var-namespace=All&var-name=pvc-/);

  const america = await read(fleet, Clusters.find((row) => row.Cluster.text === AMERICA).Cluster.link);
  assert.deepEqual(new Set(column(listed(america), 'Cluster')), new Set([AMERICA]));
});

test('a copied label is a filter, which leaves the coverage alone', async () => {
  const page = await read(fleet, `${OVERVIEW}?var-label_team=databases`);
  assert.deepEqual(column(listed(page), 'team'), ['databases']);
  assert.deepEqual(COUNTS.map((title) => page[title][0].text), ['0', '1', '0', '0']);
  assert.ok([...page.Coverage, ...page.Critical].every(isGreen));
});

test('the timeline has a problem that was over by morning', async () => {
  const page = await read(fleet, OVERVIEW);
  const night = page['What was wrong'].find(({ name }) => name.includes('search-indexer'));
  assert.deepEqual([night.text, night.hoursAgo], ['warning', [6.75, 4]]);
});

test('graphs have only what had a gap, and no headroom is red', async () => {
  const lines = names((await read(fleet, '/d/kubegap-replicas'))['Missing replicas']).join();
  assert.match(lines, /gateway.*search-indexer/);
  assert.doesNotMatch(lines, /shop\/web/);
  const { Headroom } = await read(fleet, '/d/kubegap-pdb');
  const isRed = ({ Now }) => [Now.text, Now.color.toLowerCase() === color('red')];
  assert.deepEqual([Headroom[0], Headroom.at(-1)].map(isRed), [['0', true], ['1', false]]);
});

test('a blind cluster is named on every dashboard, keeps its last problems, and leaves nothing green', async () => {
  const before = column((await read(fleet, OVERVIEW))[PROBLEMS], 'Problem').sort();
  for (const [site, blind] of [[oneBlind, [AMERICA]], [allGone, [EUROPE, AMERICA]]]) {
    const banner = blind.map((cluster) => `Blind in ${cluster}`);
    for (const { uid } of site.dashboards) {
      const page = await read(site, `/d/${uid}`);
      assert.deepEqual(names(page.Coverage), banner);
      for (const tile of COUNTS.flatMap((title) => page[title])) assert.ok(/^\d+ or more$/.test(tile.text) && !isGreen(tile));
      const shaded = page['Missing replicas'] ?? page['What was wrong'];
      assert.deepEqual(shaded.find(({ name }) => name === `Blind in ${AMERICA}`).hoursAgo, [0.75, 0]);
    }
    const rows = (await read(site, OVERVIEW))[PROBLEMS];
    assert.ok(rows.every((row) => (row.Now.text === 'unknown') === blind.includes(row.Cluster.text)));
    const america = (problems) => problems.filter((text) => /gateway|pvc-|indexer/.test(text));
    assert.deepEqual(america(column(rows, 'Problem').sort()), america(before));
  }
  const page = await read(oneBlind, OVERVIEW);
  assert.deepEqual(texts(page.Clusters)[0], [AMERICA, 'blind', '?', '?']);
  assert.deepEqual(new Set(column(page['Kinds that are not read'], 'Cluster')), new Set([AMERICA]));
  assert.ok((await read(oneBlind, `${OVERVIEW}?var-cluster=${EUROPE}`)).Coverage.every(isGreen));
});

test('an exporter that died before the time range, or that never ran, is not health', async () => {
  const lastMinutes = `${OVERVIEW}?from=${allGone.now - 300e3}&to=${allGone.now}`;
  assert.deepEqual(column((await read(allGone, lastMinutes)).Clusters, 'State'), ['absent', 'absent']);
  const nextWeek = `${OVERVIEW}?from=${demo.now + 7 * 86400e3}&to=${demo.now + 8 * 86400e3}`;
  assert.deepEqual(names((await read(demo, nextWeek)).Coverage), ['Blind in this cluster']);
});

test('a listed cluster is missed, under other names for the labels and with few series', async () => {
  const missing = 'a"} $job [[job]] <scope>';
  const rules = { clusterLabel: 'region', namespaceLabel: 'exported_namespace', clusters: [EUROPE, missing] };
  const renamed = ([{ cluster: region, instance }, lines, ...hours]) => {
    const exported = lines.map((line) => line.replace('{namespace=', '{exported_namespace='));
    return [{ region, instance, namespace: 'monitoring' }, exported, ...hours];
  };
  const site = await stage((all) => stories.fleet(all).map(renamed), await record({ series: 'problems', rules }));
  sites.push(site);

  const page = await read(site, OVERVIEW);
  assert.deepEqual(names(page.Coverage), [`Blind in ${missing}`]);
  assert.deepEqual(column(listed(page), 'Problem').sort(), column(listed(await read(fleet, OVERVIEW)), 'Problem').sort());
  const gateway = await read(site, page[PROBLEMS].find((row) => row.Problem.text.includes('payments/gateway')).Problem.link);
  assert.deepEqual(names(gateway.Coverage), ['No cluster is blind']);
  assert.deepEqual(texts(gateway.Gaps), [[AMERICA, 'payments', 'Deployment', 'gateway', '3', '3', '0', '0']]);
});
