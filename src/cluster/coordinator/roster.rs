//! The workers that answer the roll call, and what they can do.

use std::collections::{BTreeMap, BTreeSet};

use crate::cache::Key;
use crate::cluster::protocol::{Greeting, Id, Need, Needs, Presence, SILENCE};
use crate::judge::Workers;
use crate::sandbox::Isolation;

#[derive(Debug, Default)]
pub struct Roster {
    members: BTreeMap<Id, Member>,
    /// Also of workers that have gone, so that a restart does not change what is on offer.
    toolchains: BTreeMap<String, String>,
}

#[derive(Debug)]
struct Member {
    greeting: Greeting,
    /// Absent if it speaks another protocol.
    presence: Option<Presence>,
    unheard: u32,
}

impl Member {
    fn working(&self) -> Option<&Presence> {
        self.presence.as_ref().filter(|presence| !presence.is_leaving)
    }

    fn meets(&self, needs: &Needs) -> bool {
        let offer = self.working().and_then(|presence| presence.offer.as_ref());
        offer.is_some_and(|offer| needs.iter().all(|need| offer.contains_key(need)))
    }

    /// Equal for workers that would give a job the same result.
    fn signature(&self, needs: &Needs) -> Option<String> {
        let Presence { offer, isolation, .. } = self.presence.as_ref()?;
        let mut key = Key::of("worker");
        key.part(&self.greeting.version).part([*isolation as u8]);
        for need in needs {
            key.part(&offer.as_ref()?.get(need)?.fingerprint);
        }
        Some(key.finish().to_string())
    }
}

impl Roster {
    /// Returns a warning if there is one about a newcomer.
    pub fn hear(&mut self, greeting: Greeting, presence: Option<Presence>) -> Option<String> {
        for (need, means) in presence.iter().flat_map(|presence| presence.offer.iter().flatten()) {
            if let Need::Language(id) = need {
                self.toolchains.insert(id.clone(), means.description.clone());
            }
        }
        let warning = match presence.as_ref().map(|presence| presence.isolation) {
            _ if self.members.contains_key(&greeting.id) => None,
            None => Some(greeting.refusal("worker")),
            Some(Isolation::None) => Some(format!(
                "the worker {} runs programs without a sandbox, so they can read the answers",
                greeting.name
            )),
            Some(_) => None,
        };
        self.members.insert(greeting.id, Member { greeting, presence, unheard: 0 });
        warning
    }

    /// A call has gone out. Returns the names of the workers that have missed too many, without
    /// having said that they would leave.
    pub fn count_call(&mut self) -> Vec<String> {
        self.members.values_mut().for_each(|member| member.unheard += 1);
        let gone = self.members.extract_if(.., |_, member| member.unheard > SILENCE);
        let missed = gone.map(|(_, member)| member).filter(|member| member.working().is_some());
        missed.map(|member| member.greeting.name).collect()
    }

    /// Whether some worker has yet to say what it offers.
    pub fn is_unsure(&self) -> bool {
        self.members.values().filter_map(Member::working).any(|presence| presence.offer.is_none())
    }

    pub fn is_empty(&self) -> bool {
        self.members.values().all(|member| member.working().is_none())
    }

    pub fn refused(&self) -> usize {
        self.members.values().filter(|member| member.presence.is_none()).count()
    }

    pub fn has_other(&self, needs: &Needs, these: &[Id]) -> bool {
        self.able(needs).any(|member| !these.contains(&member.greeting.id))
    }

    /// Whether a worker but these could take such a job, and has just said that it has nothing to do.
    pub fn has_idle(&self, needs: &Needs, these: &[Id]) -> bool {
        let is_idle = |member: &Member| member.working().is_some_and(|presence| presence.is_idle);
        let mut others = self.able(needs).filter(|member| !these.contains(&member.greeting.id));
        others.any(|member| member.unheard <= 2 && is_idle(member))
    }

    pub fn signatures(&self, needs: &Needs) -> BTreeSet<String> {
        self.able(needs).filter_map(|member| member.signature(needs)).collect()
    }

    pub fn signature(&self, worker: Id, needs: &Needs) -> Option<String> {
        self.members.get(&worker)?.signature(needs)
    }

    /// A warning if the workers meet a need with different versions.
    pub fn discord(&self, need: &Need) -> Option<String> {
        let mut kinds = BTreeMap::new();
        for member in self.members.values() {
            if let Some(means) = member.working().and_then(|found| found.offer.as_ref()?.get(need))
            {
                let name = kinds.entry(&means.description).or_insert(&member.greeting.name);
                *name = std::cmp::min(*name, &member.greeting.name);
            }
        }
        let kinds: Vec<_> = kinds.iter().map(|(kind, name)| format!("{name} has {kind}")).collect();
        (kinds.len() > 1).then(|| {
            format!(
                "workers differ in {need}, so a verdict may depend on which judges: {}",
                kinds.join(", ")
            )
        })
    }

    pub fn crew(&self, is_cut_off: bool) -> Workers {
        let working = || self.members.values().filter_map(Member::working).filter(|_| !is_cut_off);
        Workers {
            count: working().count(),
            slots: working().map(|presence| presence.slots).sum(),
            toolchains: self.toolchains.clone(),
            is_cut_off,
        }
    }

    fn able<'a>(&'a self, needs: &'a Needs) -> impl Iterator<Item = &'a Member> {
        self.members.values().filter(|member| member.meets(needs))
    }
}
