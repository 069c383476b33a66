// Opens an address as Grafana would: each panel's queries, then its transformations, then its field configuration.

import * as grafana from '#grafana';
import { lastValueFrom } from 'rxjs';

import { DataSource } from './datasource.js';
import { Variables } from './variables.js';

export const theme = grafana.createTheme();

// The registries start empty, and Grafana silently skips what is not in them.
const { standardTransformersRegistry: transformers } = grafana;
transformers.setInit(() => {
  const byId = new Map(Object.values(grafana.standardTransformers).map((info) => [info.id, info]));
  return [...byId].map(([id, info]) => ({ id, name: id, transformation: () => info }));
});

const STANDARD = ['displayName', 'unit', 'decimals', 'min', 'max', 'noValue', 'color', 'thresholds', 'mappings', 'links'];
const CUSTOM = [
  ...['width', 'minWidth', 'cellOptions', 'wrapText', 'inspect', 'hidden', 'hideFrom.viz'],
  ...['lineInterpolation', 'lineWidth', 'lineStyle', 'fillOpacity', 'showPoints', 'axisSoftMin', 'axisPlacement'],
];
const option = (path, isCustom) => {
  const id = isCustom ? `custom.${path}` : path;
  return { id, name: id, path, isCustom, process: (value) => value, shouldApply: ({ type }) => type !== 'time' };
};
const options = new grafana.FieldConfigOptionsRegistry(() => [
  ...STANDARD.map((path) => option(path, false)),
  ...CUSTOM.map((path) => option(path, true)),
]);

/** `site` has the dashboards, the address of a Prometheus, and the time at which its data ends. */
export async function open(site, address) {
  const { pathname, searchParams } = new URL(address, 'http://127.0.0.1');
  const dashboard = site.dashboards.find(({ uid }) => pathname === `/d/${uid}`);
  if (!dashboard) throw new Error(`no dashboard at ${address}`);

  const hours = Number(dashboard.time.from.match(/^now-(\d+)h$/)[1]);
  const from = grafana.dateTime(Number(searchParams.get('from') ?? site.now - hours * 3600e3));
  const to = grafana.dateTime(Number(searchParams.get('to') ?? site.now));
  const range = { from, to, raw: { from, to } };
  const variables = new Variables(dashboard, searchParams, range);
  const source = new DataSource(site.prometheus, range);

  const only = searchParams.get('viewPanel');
  const shown = dashboard.panels.filter(({ id }) => only === null || only === String(id));
  const panels = await Promise.all(shown.map((panel) => load(panel, source, variables)));
  return { dashboard, range, variables, source, panels };
}

async function load(panel, source, variables) {
  const { targets = [], transformations = [], fieldConfig } = panel;
  transformations.forEach(({ id }) => transformers.get(id));
  for (const { matcher, properties } of fieldConfig?.overrides ?? []) {
    grafana.fieldMatchers.get(matcher.id);
    properties.forEach(({ id }) => options.get(id));
  }
  const answer = await source.frames(targets.map((target) => ({ ...target, expr: variables.interpolate(target.expr) })));
  const data = await lastValueFrom(grafana.transformDataFrame(transformations, answer));
  const settings = { fieldConfig, fieldConfigRegistry: options, replaceVariables: variables.interpolate, theme };
  return { ...panel, frames: grafana.applyFieldOverrides({ data, timeZone: 'utc', ...settings }) };
}

export const isVisible = (field) => !field.config.custom?.hideFrom?.viz;
export const titleOf = (field, frame) => grafana.getFieldDisplayName(field, frame);

/** A field's value in one row, as it is shown. */
export function shown(field, row) {
  const display = field.display(field.values[row]);
  const [link] = field.getLinks({ valueRowIndex: row });
  return { text: grafana.formattedValueToString(display), color: display.color, link: link?.href };
}
