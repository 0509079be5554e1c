//! Agentit's continuity commands.
