// A dashboard in Grafana's own components. No panel plugin is published, so the page around them is ours, and so is
// the timeline.

import '@fontsource/inter/latin-400.css';
import '@fontsource/inter/latin-500.css';
import '@grafana/react-data-grid/lib/styles.css';
import 'uplot/dist/uPlot.min.css';

import { ThemeContext, cacheFieldDisplayNames, renderMarkdown } from '@grafana/data';
import { BigValue, GlobalStyles, InlineLabel, Input, PanelChrome, TimeSeries, VizLegend } from '@grafana/ui';
import { TableNG } from '@grafana/ui/unstable';
import { createRoot } from 'react-dom/client';

import { isVisible, open, shown, theme, titleOf } from './dashboard.js';
import { STEP_SECONDS } from './datasource.js';

// Grafana's grid, in pixels.
const [MARGIN, GAP, ROW] = [16, 8, 38];
const COLUMN = (innerWidth - 2 * MARGIN + GAP) / 24;

function Tiles({ panel: { frames, options }, width, height }) {
  const tile = (frame, index) => {
    const field = frame.fields[1];
    const value = { ...field.display(field.values.at(-1)), title: titleOf(field, frame) };
    return <BigValue key={index} {...options} {...{ theme, value, height }} width={width / frames.length} />;
  };
  return <div style={{ display: 'flex', gap: 1 }}>{frames.map(tile)}</div>;
}

function Table({ panel: { frames: [frame], options }, ...size }) {
  cacheFieldDisplayNames([frame]);
  return <TableNG data={{ ...frame, fields: frame.fields.filter(isVisible) }} cellHeight={options.cellHeight} {...size} />;
}

function Graph({ panel: { frames, options }, range, ...size }) {
  for (const { config } of frames.map(({ fields }) => fields[1])) config.custom.drawStyle = 'line';
  return <TimeSeries frames={frames} timeRange={range} timeZone="utc" legend={options.legend} options={options} {...size} />;
}

function Timeline({ panel: { frames, fieldConfig }, range, width, height }) {
  const left = fieldConfig.defaults.custom.axisWidth;
  const x = (time) => left + ((width - left - 8) * Math.min(time - range.from, range.to - range.from)) / (range.to - range.from);
  const rowHeight = Math.min(28, (height - 44) / frames.length);
  const text = { fill: theme.colors.text.primary, fontSize: 12, dominantBaseline: 'middle' };
  const row = (frame, index) => {
    const [time, value] = frame.fields;
    const bar = (at, i) => {
      const box = { x: x(at), y: 0.1 * rowHeight, width: x(at + STEP_SECONDS * 1000) - x(at), height: 0.8 * rowHeight };
      return <rect key={at} {...box} fill={shown(value, i).color} shapeRendering="crispEdges" />;
    };
    return (
      <g key={index} transform={`translate(0 ${index * rowHeight})`}>
        <text x={left - 8} y={rowHeight / 2} textAnchor="end" {...text}>{titleOf(value, frame)}</text>
        {time.values.map(bar)}
      </g>
    );
  };
  const hours = [];
  for (let at = Math.ceil(range.from / 7200e3) * 7200e3; at < range.to - 900e3; at += 7200e3) hours.push(at);
  const hour = (at) => <text key={at} x={x(at)} y={height - 32} textAnchor="middle" {...text}>{new Date(at).toISOString().slice(11, 16)}</text>;
  const state = ({ text, color }) => ({ label: text, color: theme.visualization.getColorByName(color), yAxis: 1 });
  return (
    <>
      <svg width={width} height={height - 22} display="block">{frames.map(row)}{hours.map(hour)}</svg>
      <VizLegend displayMode="list" placement="bottom" items={Object.values(fieldConfig.defaults.mappings[0].options).map(state)} />
    </>
  );
}

function Text({ panel, height }) {
  const markup = { __html: renderMarkdown(panel.options.content) };
  return <div className="markdown-html" style={{ height, overflow: 'auto' }} dangerouslySetInnerHTML={markup} />;
}

function Empty({ panel, height }) {
  const style = { height, display: 'grid', placeItems: 'center', color: theme.colors.text.secondary };
  return <div style={style}>{panel.fieldConfig.defaults.noValue}</div>;
}

const BODIES = { stat: Tiles, table: Table, timeseries: Graph, 'state-timeline': Timeline, text: Text };

function Panel({ panel, range }) {
  const { x, y, w, h } = panel.gridPos;
  const Body = panel.targets && !panel.frames.some(({ length }) => length) ? Empty : BODIES[panel.type];
  const frame = { width: w * COLUMN - GAP, height: h * ROW - GAP, padding: panel.type === 'stat' ? 'none' : 'md' };
  return (
    <div style={{ position: 'absolute', left: x * COLUMN, top: y * ROW }}>
      <PanelChrome title={panel.title} description={panel.description} {...frame}>
        {(width, height) => <Body {...{ panel, range, width, height }} />}
      </PanelChrome>
    </div>
  );
}

function Page({ dashboard, variables, panels, range }) {
  const picker = (variable) => {
    const value = variables.isAll(variable) ? 'All' : variable.value;
    return (
      <div key={variable.name} style={{ display: 'flex' }}>
        <InlineLabel width="auto">{variable.label}</InlineLabel>
        <Input readOnly value={value} width={Math.max(8, value.length + 3)} />
      </div>
    );
  };
  const height = Math.max(...panels.map(({ gridPos }) => gridPos.y + gridPos.h)) * ROW;
  return (
    <ThemeContext.Provider value={theme}>
      <GlobalStyles />
      <main style={{ padding: MARGIN }}>
        <h4>{dashboard.title}</h4>
        <div style={{ display: 'flex', gap: GAP, marginBottom: GAP }}>{variables.list.map(picker)}</div>
        <div style={{ position: 'relative', height }}>
          {panels.map((panel) => <Panel key={panel.id} panel={panel} range={range} />)}
        </div>
      </main>
    </ThemeContext.Provider>
  );
}

window.show = async (site, address) => {
  createRoot(document.getElementById('page')).render(<Page {...await open(site, address)} />);
};
