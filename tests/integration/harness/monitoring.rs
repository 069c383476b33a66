//! A real Prometheus and a real Alertmanager, with a webhook that keeps what it is sent.

use std::fs;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::path::Path;
use std::sync::{Arc, Mutex};
use std::thread;

use serde_json::{Value, json};
use tempfile::TempDir;

use super::{Process, Series, eventually, free_port, http_get, merged, tool, until};

pub struct Prometheus {
    server: Server,
}

impl Prometheus {
    /// Scrapes the addresses every second, as the job `kubegap`.
    pub fn scraping(targets: &[&str]) -> Self {
        Self::start(json!({ "scrape_configs": [Self::job(json!([{ "targets": targets }]))] }), "")
    }

    /// The scrape job `kubegap`, with these `static_configs`.
    pub fn job(static_configs: Value) -> Value {
        json!({ "job_name": "kubegap", "honor_labels": true, "static_configs": static_configs })
    }

    /// `config` is laid over one that scrapes, and evaluates the rule file `rules`, every second.
    pub fn start(config: Value, rules: &str) -> Self {
        let files = TempDir::new().unwrap();
        let every_second = json!({ "scrape_interval": "1s", "evaluation_interval": "1s" });
        let config = merged(json!({ "global": every_second, "rule_files": ["rules.yml"] }), config);
        fs::write(files.path().join("rules.yml"), rules).unwrap();
        let flags = &["--rules.alert.resend-delay=15s"];
        Self { server: Server::start("prometheus", flags, files, &config) }
    }

    /// Stops it cleanly, and starts it on the same data.
    pub fn restart(&mut self) {
        self.server.process.terminate();
        let Server { program, flags, files, address, .. } = &self.server;
        self.server.process = Server::launch(program, flags, files.path(), address);
    }

    /// The `data` of an answer from its API, such as that to `/api/v1/rules`.
    #[track_caller]
    pub fn get(&self, path: &str) -> Value {
        let page = http_get(&format!("http://{}{path}", self.server.address)).unwrap();
        assert_eq!(page.status, 200, "{path}: {}", page.body);
        serde_json::from_str::<Value>(&page.body).unwrap()["data"].take()
    }

    /// Waits for two more rounds of every group of rules, so that one began after this call.
    pub fn evaluate(&self) {
        let rounds = || -> Vec<Value> {
            let rules = self.get("/api/v1/rules");
            rules["groups"].as_array().unwrap().iter().map(|group| group["lastEvaluation"].clone()).collect()
        };
        for _ in 0..2 {
            let before = rounds();
            until("a round of the rules", || rounds().iter().zip(&before).all(|(now, before)| now != before));
        }
    }

    /// An instant query whose result is a vector.
    #[track_caller]
    pub fn query(&self, promql: &str) -> Vec<Series> {
        let data = self.get(&format!("/api/v1/query?{}", serde_urlencoded::to_string([("query", promql)]).unwrap()));
        let series = data["result"].as_array().unwrap().iter().map(|sample| Series {
            name: sample["metric"]["__name__"].as_str().unwrap_or_default().to_owned(),
            labels: serde_json::from_value(sample["metric"].clone()).unwrap(),
            value: sample["value"][1].as_str().unwrap().parse().unwrap(),
        });
        series.collect()
    }

    /// Waits until the query has a result.
    #[track_caller]
    pub fn wait_for(&self, promql: &str) -> Vec<Series> {
        eventually(promql, || Some(self.query(promql)).filter(|result| !result.is_empty()).ok_or("no result".into()))
    }
}

/// Sends each alert to its webhook alone and at once, and again when it resolves.
pub struct Alertmanager {
    server: Server,
    received: Arc<Mutex<Vec<Value>>>,
}

impl Alertmanager {
    pub fn start() -> Self {
        Self::configured(|url| {
            json!({
                "route": { "receiver": "test", "group_by": ["..."], "group_wait": "0s", "group_interval": "1s" },
                "receivers": [{ "name": "test", "webhook_configs": [{ "url": url }] }],
            })
        })
    }

    /// `config` gets the webhook's address, which also answers as Slack's does.
    pub fn configured(config: impl FnOnce(&str) -> Value) -> Self {
        let webhook = TcpListener::bind("127.0.0.1:0").unwrap();
        let config = config(&format!("http://{}/", webhook.local_addr().unwrap()));
        let received = Arc::new(Mutex::new(Vec::new()));
        let inbox = received.clone();
        thread::spawn(move || webhook.incoming().flatten().for_each(|stream| drop(receive(&stream, &inbox))));
        // The empty address switches off clustering, which would listen on every interface.
        let flags = &["--cluster.listen-address="];
        Self { server: Server::start("alertmanager", flags, TempDir::new().unwrap(), &config), received }
    }

    /// The `alerting` section of a Prometheus that sends here.
    pub fn alerting(&self) -> Value {
        json!({ "alertmanagers": [{ "static_configs": [{ "targets": [self.server.address] }] }] })
    }

    /// Every alert that has reached the webhook, in order, with its `status`, `labels` and `annotations`.
    pub fn notifications(&self) -> Vec<Value> {
        self.messages().iter().flat_map(|message| message["alerts"].as_array().unwrap().clone()).collect()
    }

    /// The body of each request to the webhook.
    pub fn messages(&self) -> Vec<Value> {
        self.received.lock().unwrap().clone()
    }
}

fn receive(mut stream: &TcpStream, inbox: &Mutex<Vec<Value>>) -> io::Result<()> {
    let mut request = BufReader::new(stream);
    let mut length = 0;
    for line in request.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty()) {
        if let Some(value) = line.to_lowercase().strip_prefix("content-length: ") {
            length = value.parse().unwrap();
        }
    }
    let message = serde_json::from_reader(request.take(length))?;
    inbox.lock().unwrap().push(message);
    stream.write_all(b"HTTP/1.1 200 OK\r\nContent-Length: 2\r\nConnection: close\r\n\r\nok")
}

/// The two take the same flags for their configuration and address, and answer the same readiness probe.
struct Server {
    program: &'static str,
    flags: &'static [&'static str],
    address: String,
    process: Process,
    files: TempDir,
}

impl Server {
    fn start(program: &'static str, flags: &'static [&'static str], files: TempDir, config: &Value) -> Self {
        fs::write(files.path().join("config.yml"), config.to_string()).unwrap();
        let address = format!("127.0.0.1:{}", free_port());
        Self { program, flags, process: Self::launch(program, flags, files.path(), &address), address, files }
    }

    fn launch(program: &str, flags: &[&str], directory: &Path, address: &str) -> Process {
        let storage = if program == "prometheus" { "--storage.tsdb.path" } else { "--storage.path" };
        let mut command = tool(program);
        command.args(flags).args(["--web.listen-address", address]);
        command.arg("--config.file").arg(directory.join("config.yml")).arg(storage).arg(directory.join("data"));
        let mut process = Process::spawn(&mut command);
        eventually(&format!("{program} to be ready"), || {
            process.assert_running();
            let page = http_get(&format!("http://{address}/-/ready"))?;
            if page.status == 200 { Ok(()) } else { Err(page.body) }
        });
        process
    }
}
