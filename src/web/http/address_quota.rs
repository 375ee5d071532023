//! Keeps one address from holding all of the server's connections.
//!
//! A whole school may sit behind one address, so its quota is large, and only ensures that others
//! still get in. Loopback has no quota, since a proxy on this machine carries everyone's
//! connections.

use std::collections::HashMap;
use std::net::IpAddr;
use std::sync::Arc;

/// Counts one connection against its address, until it is dropped.
pub type AddressPermit = Arc<()>;

pub struct AddressQuota {
    max_per_address: usize,
    /// Each connection holds a clone of its address's permit, so the reference count gives the
    /// number of connections.
    permits: HashMap<IpAddr, AddressPermit>,
}

impl AddressQuota {
    /// Lets one address hold three quarters of `max_connections`.
    pub fn new(max_connections: usize) -> Self {
        Self { max_per_address: max_connections - max_connections / 4, permits: HashMap::new() }
    }

    /// Returns a permit for one more connection, unless the address has used up its quota.
    pub fn admit(&mut self, address: IpAddr) -> Option<AddressPermit> {
        // Before the map grows, it drops the addresses that have no connection left.
        if self.permits.len() == self.permits.capacity() {
            self.permits.retain(|_, permit| Arc::strong_count(permit) > 1);
        }
        let address = address.to_canonical();
        let permit = self.permits.entry(address).or_default();
        let open_connections = Arc::strong_count(permit) - 1;
        (open_connections < self.max_per_address || address.is_loopback()).then(|| permit.clone())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn admit_up_to(count: usize, quota: &mut AddressQuota, address: &str) -> Vec<AddressPermit> {
        (0..count).filter_map(|_| quota.admit(address.parse().unwrap())).collect()
    }

    #[test]
    fn one_address_leaves_a_quarter_to_others() {
        let quota = &mut AddressQuota::new(8);
        let mut permits = admit_up_to(8, quota, "192.0.2.1");
        assert_eq!(permits.len(), 6);
        assert_eq!(admit_up_to(1, quota, "::ffff:192.0.2.1").len(), 0);
        assert_eq!(admit_up_to(1, quota, "192.0.2.2").len(), 1);
        permits.pop();
        assert_eq!(admit_up_to(2, quota, "192.0.2.1").len(), 1);
    }

    #[test]
    fn loopback_has_no_quota() {
        assert_eq!(admit_up_to(8, &mut AddressQuota::new(8), "127.0.0.1").len(), 8);
    }

    #[test]
    fn addresses_without_a_connection_do_not_pile_up() {
        let mut quota = AddressQuota::new(8);
        for last in 0..=255 {
            quota.admit([192, 0, 2, last].into());
        }
        assert!(quota.permits.len() < 8);
    }
}
