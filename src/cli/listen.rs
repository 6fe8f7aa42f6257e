//! `judge listen`

use std::io::Read;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::path::Path;
use std::sync::mpsc::{self, SyncSender};
use std::time::Duration;

use oxhttp::Server;
use oxhttp::model::{Body, Method, Request, Response, StatusCode};

use crate::base::error::{Context, Result, bail};
use crate::base::files::shown;
use crate::base::notice::Notice;
use crate::base::units::{Size, counted};
use crate::base::{notice, text};
use crate::build::Config;
use crate::load::{Naming, Received, Saved};
use crate::report::print;
use crate::run::signals;

const LARGEST_BODY: Size = Size::mib(16);

#[derive(clap::Args)]
pub struct Args {
    /// The extension sends to 1327, 4244, 6174, 10042, 10043, 10045 and 27121, and to any port that you add to it
    #[arg(long, value_name = "N", default_value_t = 10043, value_parser = clap::value_parser!(u16).range(1..))]
    port: u16,
    /// Give each contest one folder, and its problems short names in it: a, b, c1; a second click makes no copy
    #[arg(long)]
    contest: bool,
}

/// The problem in a request, or the status and the reason that refuse it.
fn receive(request: &mut Request<Body>) -> std::result::Result<Received, (StatusCode, String)> {
    // Any page can make a browser post to loopback, but cannot hide its origin. An extension's has its own scheme.
    let is_extension =
        |origin: &str| origin.split_once("://").is_some_and(|(scheme, _)| scheme.ends_with("-extension"));
    if let Some(origin) =
        request.headers().get_all("origin").iter().find(|origin| !origin.to_str().is_ok_and(is_extension))
    {
        return Err((StatusCode::FORBIDDEN, format!("it comes from the web page {}", text::quote(origin.as_bytes()))));
    }
    if request.method() != Method::POST {
        return Err((StatusCode::METHOD_NOT_ALLOWED, "it is not a POST".into()));
    }
    let mut body = Vec::new();
    request
        .body_mut()
        .take(LARGEST_BODY.0 + 1)
        .read_to_end(&mut body)
        .map_err(|fault| (StatusCode::BAD_REQUEST, fault.to_string()))?;
    if body.len() as u64 > LARGEST_BODY.0 {
        return Err((StatusCode::PAYLOAD_TOO_LARGE, format!("it is larger than {LARGEST_BODY}")));
    }
    serde_json::from_slice(&body)
        .map_err(|fault| (StatusCode::BAD_REQUEST, format!("it is not a problem from Competitive Companion: {fault}")))
}

/// The extension waits only half a second, so the reply goes before any file is written.
fn server(address: SocketAddr, problems: SyncSender<Received>) -> Server {
    let respond = move |request: &mut Request<Body>| {
        let mut response = Response::new(Body::empty());
        match receive(request) {
            Ok(problem) => _ = problems.send(problem),
            Err((status, reason)) => {
                Notice::RequestRefused { reason: reason.to_string() }.say();
                *response.status_mut() = status;
            }
        }
        response
    };
    Server::new(respond).bind(address).with_global_timeout(Duration::from_secs(10)).with_max_concurrent_connections(16)
}

pub fn run(args: &Args) -> Result<()> {
    let config = Config::load()?;
    let naming = if args.contest { Naming::InContest } else { Naming::ByTitle };
    config.template.iter().try_for_each(|path| std::fs::metadata(path).at("read the template", path).map(drop))?;
    signals::defer();
    let (sender, problems) = mpsc::sync_channel(64);
    let _servers = match server((Ipv4Addr::LOCALHOST, args.port).into(), sender.clone()).spawn() {
        // `localhost` may mean either address, and a machine may have no IPv6.
        Ok(first) => (first, server((Ipv6Addr::LOCALHOST, args.port).into(), sender).spawn()),
        Err(fault) => bail!(
            "cannot listen on port {}: {fault}; another tool may have it, so try --port 10045 or 27121",
            args.port
        ),
    };
    Notice::Listening { port: args.port }.say();
    loop {
        let Ok(problem) = problems.recv_timeout(Duration::from_millis(100)) else {
            signals::check()?;
            continue;
        };
        match problem.save(Path::new("."), naming, &config) {
            Ok(Saved::Already(folder)) => print(&format!("{}/: already there, and left as it is\n", shown(&folder)))?,
            Ok(Saved::New(folder)) => print(&format!(
                "{}/: {}, {}\n",
                shown(&folder),
                text::cut(&text::escape_line(&problem.name), 60),
                if problem.is_interactive() {
                    "interactive: play the interactor with `judge run`".into()
                } else {
                    counted(problem.tests.len(), "sample")
                }
            ))?,
            Err(fault) => notice::error(&format!("{} was not saved: {fault}", problem.name)),
        }
    }
}
