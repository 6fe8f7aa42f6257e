//! The messages between the harness and a worker: a length, a body, and any file descriptors.

use std::ffi::OsString;
use std::io::{self, IoSlice, IoSliceMut, Read, Write};
use std::mem::MaybeUninit;
use std::os::fd::{BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;

use rustix::io::{FdFlags, fcntl_setfd, retry_on_intr};
use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer, SendAncillaryMessage, SendFlags,
};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::Protections;
use super::job::{Bounds, Measured, ServerKind};
use crate::base::units::Size;

/// What a worker is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Purpose {
    Programs,
    /// Compilers write to the cache, so the file system is not made read-only for them.
    Compilers,
}

/// How much of the system a worker makes use of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Level {
    /// Every layer of confinement.
    Namespaces,
    /// Every layer but namespaces.
    Filters,
    /// Linux's measurements, and no confinement.
    Unconfined,
    /// Only what POSIX has.
    Posix,
}

/// The first message to a worker.
#[derive(Debug, Serialize, Deserialize)]
pub struct Setup {
    pub purpose: Purpose,
    pub level: Level,
    /// With namespaces, where to mount the scratch folder; without, a folder that the worker removes at its end.
    pub scratch: OsString,
    pub scratch_size: Size,
    /// Those that programs may use. The worker itself may be tied to one.
    pub processors: Vec<usize>,
}

/// A program as the worker sees it.
#[derive(Debug, Serialize, Deserialize)]
pub struct Invocation {
    pub words: Vec<OsString>,
    /// `NAME=value`.
    pub env: Vec<OsString>,
    pub folder: OsString,
    pub stack: Option<Size>,
    /// Whether it is held to the three lists of paths.
    pub is_held_to_paths: bool,
    pub read: Vec<OsString>,
    pub list: Vec<OsString>,
    pub write: Vec<OsString>,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Request {
    /// Makes this the program that later requests are about. There is no reply.
    Load(Invocation),
    /// Runs it afresh. Standard input and output come with the message, and so may standard error.
    Run { arguments: Vec<String>, bounds: Bounds },
    /// Starts it as a fork server, for forks with this many arguments. Their standard input and output come with
    /// the message.
    Serve { kind: ServerKind, arguments: usize, bounds: Bounds },
    /// Runs a fork.
    Fork { arguments: Vec<String>, bounds: Bounds },
    /// Kills what is running, if anything is. There is no reply.
    Cancel,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Reply {
    /// The scratch folder comes with the message.
    Ready(Protections),
    Serving,
    Ran(Measured),
    /// A fork was run, and its server had to be killed with it.
    RanLast(Measured),
    /// A warm server ran the input, and was then ended because it holds too much memory for another.
    RanAndRetired(Measured),
    Failed(String),
}

pub fn send(mut socket: &UnixStream, message: &impl Serialize, descriptors: &[BorrowedFd]) -> io::Result<()> {
    let mut bytes = postcard::to_extend(message, vec![0; 4]).map_err(io::Error::other)?;
    let len = bytes.len() as u32 - 4;
    bytes[..4].copy_from_slice(&len.to_ne_bytes());
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(3))];
    let mut control = SendAncillaryBuffer::new(&mut space);
    if !descriptors.is_empty() {
        control.push(SendAncillaryMessage::ScmRights(descriptors));
    }
    let sent =
        retry_on_intr(|| rustix::net::sendmsg(socket, &[IoSlice::new(&bytes)], &mut control, SendFlags::empty()))?;
    socket.write_all(&bytes[sent..])
}

pub fn receive<T: DeserializeOwned>(mut socket: &UnixStream) -> io::Result<(T, Vec<OwnedFd>)> {
    let mut header = [0; 4];
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(3))];
    let mut control = RecvAncillaryBuffer::new(&mut space);
    let got = retry_on_intr(|| {
        rustix::net::recvmsg(socket, &mut [IoSliceMut::new(&mut header)], &mut control, RecvFlags::empty())
    })?;
    let mut descriptors = Vec::new();
    for message in control.drain() {
        if let RecvAncillaryMessage::ScmRights(received) = message {
            descriptors.extend(received);
        }
    }
    for descriptor in &descriptors {
        fcntl_setfd(descriptor, FdFlags::CLOEXEC)?;
    }
    socket.read_exact(&mut header[got.bytes..])?;
    let mut body = vec![0; u32::from_ne_bytes(header) as usize];
    socket.read_exact(&mut body)?;
    Ok((postcard::from_bytes(&body).map_err(io::Error::other)?, descriptors))
}
