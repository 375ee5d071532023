//! A problem as it travels: what judging needs of it, with numbers in place of paths.

use std::collections::HashMap;
use std::ffi::OsStr;
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};

use super::parcel::{Contents, Digest, Item, Parcel};
use crate::cache::Key;
use crate::locking::lock;
use crate::model::{JudgeSpec, Problem, SpecFile, SplitSpec};
use crate::runner::PreparedProblem;
use crate::sandbox::Sandbox;

/// The name of a brief in its own parcel.
pub const FILE_NAME: &str = "brief";
/// Files share a parcel up to this size, so that an edit sends little again and a thousand small
/// cases are not a thousand downloads.
const PARCEL_SIZE: u64 = 4 << 20;
/// A file may change again within one tick of the clock that stamps it.
const SETTLING: Duration = Duration::from_secs(2);
const MOST_STAMPS: usize = 50_000;

#[derive(Debug, Serialize, Deserialize)]
pub struct Brief {
    id: String,
    /// The problem's full path, which a worker on the same machine must hide.
    home: Vec<u8>,
    /// The settings of the problem's spec, as in [`SplitSpec`].
    settings: String,
    /// One for each file of the spec, in order.
    places: Vec<Place>,
    pub parcels: Vec<Digest>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Place {
    /// Absent for a file that the problem lacks.
    parcel: Option<usize>,
    name: Vec<u8>,
    /// The coordinator's path, for messages.
    shown: String,
}

/// The digests of parcels whose files have not been touched since, so that a server does not read
/// a whole problem for each submission.
#[derive(Debug, Default)]
pub struct Stamps(Mutex<HashMap<Key, Digest>>);

/// A problem on a worker.
#[derive(Debug)]
pub struct Arrived {
    pub problem: PreparedProblem,
    /// Each path here, and what the coordinator calls it.
    pub names: Vec<(String, String)>,
}

/// A program keeps its own name, in a folder of its own.
pub fn program_name(number: usize, path: &Path) -> PathBuf {
    Path::new(&number.to_string()).join(path.file_name().unwrap_or("program".as_ref()))
}

/// The parcels of a problem. The last holds its brief.
pub fn pack(problem: &Problem, stamps: &Stamps) -> io::Result<Vec<Parcel>> {
    let split = SplitSpec::of(&problem.spec).map_err(|_| {
        let path = problem.info.path.display();
        io::Error::other(format!("{path} gives programs a file whose name is not UTF-8; rename it"))
    })?;
    let mut packer = Packer::default();
    let places = split.files.into_iter().map(|file| packer.add(file)).collect();
    let mut parcels: Vec<_> = packer
        .batches
        .into_iter()
        .map(|contents| stamps.parcel(contents))
        .collect::<Result<_, _>>()?;
    let home = std::path::absolute(&problem.info.path).unwrap_or_default();
    let brief = Brief {
        id: problem.info.id.clone(),
        home: home.into_os_string().into_encoded_bytes(),
        settings: split.settings,
        places,
        parcels: parcels.iter().map(|parcel| parcel.digest).collect(),
    };
    let bytes = postcard::to_stdvec(&brief).map_err(io::Error::other)?;
    parcels.push(Parcel::pack(vec![(FILE_NAME.into(), Item::Bytes(bytes))], io::sink())?);
    Ok(parcels)
}

/// Divides a problem's files among parcels. Each program has its own, and data files share them.
#[derive(Default)]
struct Packer {
    batches: Vec<Contents>,
    /// The index of the parcel that data files are being added to, and the bytes left in it.
    open: Option<(usize, u64)>,
    /// The places of the data files so far, by device and inode, so that links are sent once.
    known: HashMap<(u64, u64), Place>,
}

impl Packer {
    fn add(&mut self, SpecFile { path, is_program }: SpecFile) -> Place {
        if is_program {
            self.batches.push(Vec::new());
            return self.put(self.batches.len() - 1, program_name(0, &path), path);
        }
        let file = match path.metadata() {
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                return Place { parcel: None, name: Vec::new(), shown: path.display().to_string() };
            }
            // Packing says what is wrong with a file that cannot be read.
            file => file.ok(),
        };
        let identity = file.as_ref().map(|file| (file.dev(), file.ino()));
        if let Some(place) = identity.and_then(|identity| self.known.get(&identity)) {
            return place.clone();
        }
        let size = file.map_or(0, |file| file.len());
        let (parcel, room) = self.open.filter(|&(_, room)| room >= size).unwrap_or_else(|| {
            self.batches.push(Vec::new());
            (self.batches.len() - 1, PARCEL_SIZE)
        });
        self.open = Some((parcel, room.saturating_sub(size)));
        let place = self.put(parcel, self.batches[parcel].len().to_string().into(), path);
        self.known.extend(identity.map(|identity| (identity, place.clone())));
        place
    }

    fn put(&mut self, parcel: usize, name: PathBuf, path: PathBuf) -> Place {
        let shown = path.display().to_string();
        let place =
            Place { parcel: Some(parcel), name: name.as_os_str().as_bytes().to_vec(), shown };
        self.batches[parcel].push((name, Item::Path(path)));
        place
    }
}

impl Brief {
    /// `folders` are where the parcels have been unpacked, and `nowhere` holds no files. It fails
    /// if the spec has a setting that this build of Tribunal does not know.
    pub fn arrive(self, folders: &[PathBuf], nowhere: &Path, sandbox: &Sandbox) -> Option<Arrived> {
        let mut files = Vec::new();
        let mut names = Vec::new();
        for (number, place) in self.places.into_iter().enumerate() {
            let path = match place.parcel {
                Some(parcel) => folders.get(parcel)?.join(OsStr::from_bytes(&place.name)),
                None => nowhere.join(format!("absent-{number}")),
            };
            names.push((path.display().to_string(), place.shown));
            files.push(path);
        }
        let spec: JudgeSpec = SplitSpec::join(&self.settings, files).ok()?;
        if SplitSpec::of(&spec).ok()?.settings != self.settings {
            return None;
        }
        let mut problem = Problem { spec, ..Problem::default() };
        problem.info.id = self.id;
        problem.info.path = OsStr::from_bytes(&self.home).into();
        // The copy named 1 is the start of the one named 10, so longer names must be replaced first.
        names.sort_by_key(|(local, _)| std::cmp::Reverse(local.len()));
        Some(Arrived { problem: PreparedProblem::new(problem, sandbox), names })
    }
}

impl Stamps {
    fn parcel(&self, contents: Contents) -> io::Result<Parcel> {
        let stamp = stamp(&contents);
        if let Some(digest) = stamp.and_then(|stamp| lock(&self.0).get(&stamp).copied()) {
            return Ok(Parcel { digest, contents });
        }
        let parcel = Parcel::pack(contents, io::sink())?;
        let mut known = lock(&self.0);
        if known.len() >= MOST_STAMPS {
            known.clear();
        }
        known.extend(stamp.map(|stamp| (stamp, parcel.digest)));
        Ok(parcel)
    }
}

/// Changes with any of the files, since nobody can set the time of a file's last change. Absent
/// for folders and for files that have only just changed.
fn stamp(contents: &Contents) -> Option<Key> {
    let (mut key, settled) = (Key::of("stamp"), SystemTime::now() - SETTLING);
    for (name, item) in contents {
        let Item::Path(path) = item else { return None };
        let file = path.metadata().ok().filter(|file| file.is_file())?;
        let changed = Duration::new(file.ctime().try_into().ok()?, file.ctime_nsec() as u32);
        if SystemTime::UNIX_EPOCH + changed > settled {
            return None;
        }
        let facts = [file.dev(), file.ino(), file.len(), changed.as_nanos() as u64];
        key.part(name.as_os_str().as_bytes()).part(facts.map(u64::to_le_bytes).as_flattened());
    }
    Some(key.finish())
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::super::{parcel, protocol};
    use super::*;
    use crate::model::Case;

    fn case(folder: &Path, name: &str) -> Case {
        let [input, answer] = ["in", "out"].map(|end| folder.join(format!("{name}.{end}")));
        Case { name: name.to_owned(), input, answer, ..Case::default() }
    }

    #[test]
    fn cases_arrive_with_their_contents_their_gaps_and_their_twins() {
        let [from, to] = [(); 2].map(|()| tempfile::tempdir().unwrap());
        let cases = ["small", "large", "twin"].map(|name| case(from.path(), name));
        fs::write(&cases[0].input, "2 3").unwrap();
        fs::write(&cases[0].answer, "5").unwrap();
        fs::write(&cases[1].input, vec![b'7'; PARCEL_SIZE as usize]).unwrap();
        std::os::unix::fs::symlink(&cases[0].input, &cases[2].input).unwrap();
        let mut problem = Problem::default();
        problem.spec.cases = cases.to_vec();

        let unpack = |parcel: &Parcel| {
            let folder = to.path().join(parcel.digest.to_string());
            fs::create_dir(&folder).unwrap();
            parcel::unpack(parcel.repack().unwrap(), &folder).unwrap();
            folder
        };
        let folders: Vec<_> =
            pack(&problem, &Stamps::default()).unwrap().iter().map(unpack).collect();
        assert_eq!(folders.len(), 3);
        let brief: Brief =
            protocol::decode(&fs::read(folders[2].join(FILE_NAME)).unwrap()).unwrap();
        let Arrived { problem, names } =
            brief.arrive(&folders, &folders[2], &Sandbox::unconfined(1)).unwrap();
        for (sent, arrived) in cases.iter().zip(&problem.spec.cases) {
            assert_eq!(fs::read(&sent.input).ok(), fs::read(&arrived.input).ok());
            assert_eq!(fs::read(&sent.answer).ok(), fs::read(&arrived.answer).ok());
        }
        assert_eq!(problem.spec.cases[2].input, problem.spec.cases[0].input);
        let [absent, shown] =
            [&problem.spec.cases[1], &cases[1]].map(|case| case.answer.display().to_string());
        assert!(names.contains(&(absent, shown)));
    }

    #[test]
    fn every_part_of_a_spec_reaches_the_worker() {
        use crate::digest::Digester;
        use crate::digest::tests::{changes, full_spec};
        for change in changes() {
            let (mut spec, _folder) = full_spec();
            (change.apply)(&mut spec);
            let problem = Problem { spec, ..Problem::default() };
            let to = tempfile::tempdir().unwrap();
            let unpack = |parcel: &Parcel| {
                let folder = to.path().join(parcel.digest.to_string());
                fs::create_dir(&folder).unwrap();
                parcel::unpack(parcel.repack().unwrap(), &folder).unwrap();
                folder
            };
            let folders: Vec<_> =
                pack(&problem, &Stamps::default()).unwrap().iter().map(unpack).collect();
            let last = folders.last().unwrap();
            let brief: Brief = protocol::decode(&fs::read(last.join(FILE_NAME)).unwrap()).unwrap();
            let arrived = brief.arrive(&folders, last, &Sandbox::unconfined(1)).unwrap();
            let digest = |spec| Digester::default().of(spec).unwrap();
            assert_eq!(digest(&arrived.problem.spec), digest(&problem.spec), "{}", change.part);
        }
    }

    #[test]
    fn an_edit_that_keeps_size_and_time_changes_the_digest() {
        let (folder, stamps) = (tempfile::tempdir().unwrap(), Stamps::default());
        let mut problem = Problem::default();
        problem.spec.cases = vec![case(folder.path(), "1")];
        let digest_with = |answer: &str| {
            let path = &problem.spec.cases[0].answer;
            fs::write(path, answer).unwrap();
            fs::File::open(path).unwrap().set_modified(SystemTime::UNIX_EPOCH).unwrap();
            pack(&problem, &stamps).unwrap()[0].digest
        };
        assert_ne!(digest_with("5"), digest_with("6"));
    }
}
