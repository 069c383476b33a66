// A night in the life of a fleet: scrapes of real exporters, laid out over twelve hours in a real Prometheus.

import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

const [tools, kubegap] = process.argv.slice(2);
const HOUR = 3600;
const SCRAPE_SECONDS = 120;

const children = [];
process.on('exit', () => children.forEach((child) => child.kill('SIGKILL')));

function file(name, content) {
  const path = join(mkdtempSync(join(process.cwd(), 'data-')), name);
  writeFileSync(path, typeof content === 'string' ? content : JSON.stringify(content));
  return path;
}

/** Starts a server, and waits until `path` answers at the address that its log gives. */
async function serve(program, args, path) {
  const child = spawn(program, args, { stdio: ['ignore', 'ignore', 'pipe'] });
  children.push(child);
  let log = '';
  child.stderr.on('data', (text) => (log += text));
  for (const deadline = Date.now() + 120e3; Date.now() < deadline && child.exitCode === null; await sleep(50)) {
    const address = log.match(/address=(127\.0\.0\.1:[1-9]\d*)\s/)?.[1];
    const response = address && (await fetch(`http://${address}${path}`));
    if (response?.ok) return { child, url: `http://${address}` };
  }
  throw new Error(`${program} did not start:\n${log}`);
}

async function scrape(config, source, path = '/readyz') {
  const args = ['serve', '--listen', '127.0.0.1:0', '--config', file('config.yaml', config), ...source];
  const { child, url } = await serve(kubegap, args, path);
  const text = await (await fetch(`${url}/metrics`)).text();
  child.kill();
  await once(child, 'exit');
  return text.split('\n').filter((line) => line && !line.startsWith('#'));
}

const ago = (hours) => new Date(Date.now() - hours * HOUR * 1000).toISOString().replace(/\.\d+/, '');

function namespace(name, team) {
  return { apiVersion: 'v1', kind: 'Namespace', metadata: { name, labels: { team } } };
}

/** A Deployment of 3, for which a quota has left only `ready` for some hours. */
function short(namespace, name, ready, hours) {
  const message = `pods "${name}-6f9c-" is forbidden: exceeded quota: compute, requested: cpu=2, used: cpu=8, limited: cpu=8`;
  const dated = { lastTransitionTime: ago(hours), lastUpdateTime: ago(hours) };
  const conditions = [
    { type: 'Available', status: 'False', reason: 'MinimumReplicasUnavailable', ...dated },
    { type: 'ReplicaFailure', status: 'True', reason: 'FailedCreate', message, ...dated },
  ];
  return {
    apiVersion: 'apps/v1',
    kind: 'Deployment',
    metadata: { namespace, name, uid: name, generation: 1, creationTimestamp: ago(900) },
    spec: { replicas: 3, selector: { matchLabels: { app: name } }, template: { metadata: { labels: { app: name } } } },
    status: { observedGeneration: 1, replicas: ready, updatedReplicas: ready, readyReplicas: ready, conditions },
  };
}

function secondCluster(...more) {
  const metadata = { name: 'pvc-0c1e7a52-93b4-4d0e-a6f1-5be2c8d47f10', uid: 'volume', creationTimestamp: ago(900) };
  const deleted = { deletionTimestamp: ago(9), finalizers: ['external-attacher/ebs-csi-aws-com'] };
  const volume = { apiVersion: 'v1', kind: 'PersistentVolume', metadata: { ...metadata, ...deleted } };
  const items = [namespace('payments', 'payments'), namespace('search-platform', 'search'), volume, ...more];
  return ['--complete', '-f', file('cluster.json', { apiVersion: 'v1', kind: 'List', items })];
}

/** An exporter whose API server does not answer: nothing listens on its port. */
function cutOff() {
  const clusters = [{ name: 'gone', cluster: { server: 'http://127.0.0.1:1' } }];
  const contexts = [{ name: 'gone', context: { cluster: 'gone' } }];
  return ['--kubeconfig', file('kubeconfig', { clusters, contexts, 'current-context': 'gone' })];
}

/** The scrapes that the stories are made of, with this configuration. */
export async function record(config) {
  const gateway = short('payments', 'gateway', 0, 1.5);
  const [demo, night, morning, blind] = await Promise.all([
    scrape(config, ['--demo']),
    scrape(config, secondCluster(short('search-platform', 'search-indexer', 1, 7))),
    scrape(config, secondCluster(gateway)),
    scrape(config, cutOff(), '/healthz'),
  ]);
  const folder = mkdtempSync(join(process.cwd(), 'dashboards-'));
  const paths = execFileSync(kubegap, ['generate', 'dashboards', '--out', folder, '--config', file('c.yaml', config)]);
  const dashboards = String(paths).trim().split('\n').map((path) => JSON.parse(readFileSync(path)));
  return { demo, night, morning, blind, dashboards, now: Math.ceil(Date.now() / 1000) };
}

/** Each story is a list of stretches: an exporter's labels, its scrape, and from and until how many hours ago. */
export const stories = {
  demo: ({ demo }) => [[{ instance: 'kubegap-0' }, demo, 13, 0]],
  fleet: (scrapes) => [...europe(scrapes, 0), ...america(scrapes, 0)],
  'one-blind': (scrapes) => [...europe(scrapes, 0), ...america(scrapes, 0.75), [AMERICA, scrapes.blind, 0.75, 0]],
  'all-gone': (scrapes) => [...europe(scrapes, 2), ...america(scrapes, 0.75)],
};

const AMERICA = { cluster: 'prod-us-east-1', instance: 'kubegap-0' };
const america = ({ night, morning }, until) => [[AMERICA, night, 13, 4], [AMERICA, morning, 4, until]];
const europe = ({ demo }, until) =>
  ['kubegap-0', 'kubegap-1'].map((instance) => [{ cluster: 'prod-eu-west-1', instance }, demo, 13, until]);

const parse = (line) => line.match(/^(\w+)(?:\{(.*)\})? (\S+)$/).slice(1);
const rootOf = (labels) => labels.match(/namespace=.*?,name="[^"]*"/)?.[0];

/** The samples of a stretch. An object has no problem, override or gap before its problem's date. */
function samples([target, lines, from, until], now) {
  const series = lines.map(parse);
  const dates = series.filter(([name]) => name === 'kubegap_problem_since_timestamp_seconds');
  const began = new Map(dates.map(([, labels, since]) => [rootOf(labels), Number(since)]));
  const added = Object.entries({ job: 'kubegap', ...target }).map(([name, value]) => `${name}="${value}"`);
  return series.flatMap(([name, labels = '', value]) => {
    const since = /_problem_|_finding_|_override|_gap$/.test(name) ? (began.get(rootOf(labels)) ?? 0) : 0;
    const written = [];
    for (let time = now - until * HOUR; time > now - from * HOUR && time >= since; time -= SCRAPE_SECONDS) {
      written.unshift(`${name}{${[labels, ...added].filter(Boolean)}} ${value} ${time}\n`);
    }
    return written;
  });
}

/** Starts a Prometheus that has seen the story. */
export async function stage(story, scrapes) {
  const history = file('history', `${story(scrapes).flatMap((stretch) => samples(stretch, scrapes.now)).join('')}# EOF\n`);
  const data = `${history}.data`;
  execFileSync(join(tools, 'promtool'), ['tsdb', 'create-blocks-from', '--max-block-duration=54h', 'openmetrics', history, data]);
  // Recorded series have no staleness markers, so each must end soon after its last sample.
  const flags = [`--config.file=${file('empty.yml', '')}`, `--storage.tsdb.path=${data}`, '--query.lookback-delta=121s'];
  const { child, url } = await serve(join(tools, 'prometheus'), [...flags, '--web.listen-address=127.0.0.1:0'], '/-/ready');
  return { prometheus: url, dashboards: scrapes.dashboards, now: scrapes.now * 1000, stop: () => child.kill() };
}
