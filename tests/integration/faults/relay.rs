//! A TCP relay on loopback. It stands for the network between two servers, or for a load balancer.

use std::io;
use std::sync::Arc;

use parking_lot::Mutex;
use tokio::io::copy_bidirectional;
use tokio::net::{TcpListener, TcpStream};
use tokio::runtime::{Builder, Runtime};
use tokio::sync::watch;

#[derive(Clone, Copy, PartialEq)]
pub enum Link {
    Open,
    /// Connections are closed.
    Cut,
    /// Connections stay, and nothing passes, as when the process at the far end is stopped.
    Frozen,
}

pub struct Relay {
    /// `127.0.0.1:PORT`.
    pub address: String,
    upstream: Arc<Mutex<String>>,
    link: watch::Sender<Link>,
    _runtime: Runtime,
}

impl Relay {
    pub fn to(upstream: &str) -> Self {
        let runtime = Builder::new_multi_thread().worker_threads(1).enable_all().build().unwrap();
        let listener = runtime.block_on(TcpListener::bind("127.0.0.1:0")).unwrap();
        let address = listener.local_addr().unwrap().to_string();
        let (upstream, (link, state)) = (Arc::new(Mutex::new(upstream.to_owned())), watch::channel(Link::Open));
        let current = upstream.clone();
        runtime.spawn(async move {
            loop {
                let (client, _) = listener.accept().await.unwrap();
                tokio::spawn(pass(client, current.lock().clone(), state.clone()));
            }
        });
        Self { address, upstream, link, _runtime: runtime }
    }

    pub fn set(&self, link: Link) {
        self.link.send_replace(link);
    }

    /// Only new connections go there.
    pub fn point_at(&self, upstream: &str) {
        upstream.clone_into(&mut self.upstream.lock());
    }
}

async fn pass(mut client: TcpStream, upstream: String, mut link: watch::Receiver<Link>) -> io::Result<()> {
    let mut server = TcpStream::connect(upstream).await?;
    client.set_nodelay(true).and(server.set_nodelay(true))?;
    let mut copying = std::pin::pin!(copy_bidirectional(&mut client, &mut server));
    loop {
        let state = *link.borrow_and_update();
        if state == Link::Cut {
            return Ok(());
        }
        tokio::select! {
            done = &mut copying, if state == Link::Open => return done.map(drop),
            changed = link.changed() => changed.map_err(io::Error::other)?,
        }
    }
}
