//! Everything that the page can call. `ui/src/api/bindings.ts` is generated from this.

/// Declares commands that each run one blocking use case.
macro_rules! blocking_commands {
    ($(fn $name:ident($app:ident $(, $argument:ident: $type:ty)*) -> $output:ty $body:block)*) => {$(
        #[tauri::command]
        #[specta::specta]
        pub async fn $name(
            host: tauri::State<'_, crate::host::Host>,
            $($argument: $type),*
        ) -> Result<$output, playbook_app::Error> {
            host.blocking(move |$app| $body).await
        }
    )*};
}

/// Declares commands that each run one use case which talks to a server or a carrier.
macro_rules! remote_commands {
    ($(fn $name:ident($app:ident $(, $argument:ident: $type:ty)*) -> $output:ty $body:block)*) => {$(
        #[tauri::command]
        #[specta::specta]
        pub async fn $name(host: tauri::State<'_, crate::host::Host>, $($argument: $type),*) -> Result<$output, playbook_app::Error> {
            let $app = host.app()?;
            $body.await
        }
    )*};
}

mod about;
mod agents;
mod appearance;
mod approvals;
mod authoring;
mod chat;
mod clipboard;
mod deletions;
mod descriptions;
mod desktop;
mod devices;
mod insight;
mod library;
mod models;
mod overrides;
mod quality;
mod runs;
mod schedules;
mod search;
mod sharing;
mod sources;
mod system;
mod team;
mod tools;
mod transfer;

use tauri_specta::{Builder, ErrorHandlingMode, collect_commands, collect_events};

use crate::events::{Changed, PlacesWaiting, QuickOpened, Quitting};

pub fn api() -> Builder<tauri::Wry> {
    Builder::new()
        .error_handling(ErrorHandlingMode::Throw)
        .disable_serde_phases()
        // Times in milliseconds and sizes in bytes stay far below 2^53.
        .dangerously_cast_bigints_to_number()
        .typ::<playbook_app::Error>()
        .events(collect_events![Changed, PlacesWaiting, QuickOpened, Quitting])
        .commands(collect_commands![
            system::startup,
            appearance::apply_appearance,
            appearance::save_appearance,
            about::about,
            about::diagnose,
            about::failing_services,
            about::recover_library,
            system::cancel,
            clipboard::copy_text,
            clipboard::copy_formatted,
            clipboard::paste_answer,
            clipboard::read_clipboard,
            system::open_url,
            system::pick_paths,
            system::pick_save_path,
            desktop::find,
            desktop::find_for_request,
            desktop::render_playbook,
            desktop::painted,
            desktop::take_quick,
            desktop::take_places,
            desktop::hide_quick,
            desktop::open_main,
            desktop::close_main,
            desktop::quit,
            desktop::desktop_settings,
            desktop::set_shortcut,
            desktop::set_start_at_login,
            library::list_playbooks,
            library::search_playbooks,
            library::list_tags,
            library::playbook_facts,
            library::name_for_title,
            library::mark_playbooks,
            library::new_draft,
            library::list_new_drafts,
            library::open_playbook,
            library::keep_draft,
            library::discard_draft,
            library::check_draft,
            library::save_draft,
            library::draft_frontmatter,
            library::with_frontmatter,
            library::list_left_out,
            library::read_stored_file,
            library::duplicate_playbook,
            library::set_tags,
            library::set_pinned,
            library::set_enabled,
            library::trash_playbook,
            library::restore_playbook,
            library::purge_playbooks,
            library::history,
            library::show_revision,
            library::revision_diff,
            library::restore_revision,
            chat::complete_name,
            chat::near_names,
            chat::argument_fields,
            chat::arguments_for,
            chat::conversation_model,
            chat::set_conversation_model,
            chat::run_turn,
            chat::show_version,
            chat::stop_turn,
            chat::list_conversations,
            chat::find_conversation,
            chat::list_turns,
            chat::rename_conversation,
            deletions::mark_deleted,
            deletions::undo_deletion,
            deletions::erase_deleted,
            agents::list_proposals,
            agents::other_agents,
            agents::list_mirrors,
            agents::preview_mirror,
            agents::save_mirror,
            agents::remove_mirror,
            agents::review_outside_edit,
            agents::settle_outside_edit,
            agents::list_mirror_consents,
            agents::review_mirror_consent,
            agents::give_mirror_consent,
            agents::withdraw_mirror_consent,
            approvals::answer_approval,
            approvals::tool_output,
            approvals::chart_of,
            approvals::list_grants,
            approvals::revoke_grant,
            approvals::limits,
            approvals::save_limits,
            approvals::spent_today,
            authoring::list_cards,
            authoring::list_run_cards,
            authoring::accept_card,
            authoring::discard_card,
            authoring::edit_card_first,
            authoring::attach_path,
            authoring::attach_bytes,
            authoring::attach_clipboard_image,
            authoring::attachment_data,
            authoring::export_conversation,
            authoring::import_conversation,
            insight::explain_turn,
            insight::concerns,
            insight::playbook_uses,
            insight::find_rivals,
            insight::list_test_requests,
            insight::run_test_requests,
            insight::put_test_request,
            insight::remove_test_request,
            insight::list_examples,
            insight::list_misfires,
            insight::run_trial,
            quality::test_board,
            quality::cost_of_tests,
            quality::run_tests,
            quality::put_case,
            quality::remove_case,
            quality::propose_case,
            quality::suggest_checks,
            quality::keep_case,
            quality::change_kept_case,
            quality::move_into_pack,
            quality::test_trend,
            quality::test_standing,
            quality::list_lessons,
            quality::add_lesson,
            quality::cost_of_improving,
            quality::improve,
            models::model_settings,
            models::save_model,
            models::forget_model,
            models::list_models,
            models::test_model,
            models::price_list,
            models::refresh_prices,
            models::find_servers,
            models::download_model,
            overrides::overrides,
            overrides::change_overrides,
            overrides::config_file,
            runs::steps_of,
            runs::request_for,
            runs::read_plan_form,
            runs::write_plan_form,
            runs::draft_checklist,
            runs::plan_run,
            runs::start_run,
            runs::list_runs,
            runs::show_run,
            runs::answer_step,
            runs::resume_run,
            runs::pause_run,
            runs::cancel_run,
            runs::export_run,
            runs::stale_steps,
            runs::accept_steps,
            runs::read_list_as,
            runs::playbook_picture,
            runs::search_runs,
            runs::label_run,
            runs::missing_secrets,
            runs::give_secrets,
            runs::add_step_note,
            runs::paste_into_step,
            runs::show_run_file,
            runs::save_run_file,
            runs::run_timeline,
            runs::run_step_command,
            runs::ask_about_step,
            runs::credentials_in_run,
            runs::hand_over_run,
            runs::preview_run_file,
            runs::receive_run,
            schedules::list_schedules,
            schedules::preview_schedule,
            schedules::add_schedule,
            schedules::change_schedule,
            schedules::pause_schedule,
            schedules::resume_schedule,
            schedules::schedule_changes,
            schedules::accept_schedule_changes,
            schedules::run_schedule_now,
            schedules::schedule_history,
            schedules::save_result,
            schedules::open_result,
            schedules::list_inbox,
            schedules::mark_seen,
            schedules::clear_results,
            search::search_status,
            search::choose_search_model,
            search::prepare_routing,
            sharing::server_status,
            sharing::ways_in,
            sharing::log_in,
            sharing::log_out,
            sharing::sync,
            sharing::list_notices,
            sharing::dismiss_notice,
            sharing::list_shared,
            sharing::review_publish,
            sharing::publish,
            sharing::unpublish,
            sharing::publish_all,
            sharing::unpublish_all,
            sharing::purge_releases,
            sharing::sync_conflict,
            sharing::resolve_sync_conflict,
            sharing::catalog,
            sharing::offers,
            sharing::preview_public,
            sharing::add_public,
            sharing::list_added,
            sharing::remove_added,
            sharing::set_follow,
            sharing::review_update,
            sharing::accept_update,
            sharing::origin_of,
            sharing::check_origin,
            sharing::merge_origin,
            sharing::keep_private,
            schedules::try_firing_again,
            devices::devices_status,
            devices::start_devices,
            devices::join_devices,
            devices::sync_devices,
            devices::recovery_words,
            devices::replace_words,
            devices::leave_devices,
            team::team_news,
            team::check_suggestion,
            team::mark_answer_seen,
            team::owners,
            team::link_to,
            team::suggest,
            team::review_suggestion,
            team::answer_suggestion,
            team::set_role,
            team::answer_invitation,
            tools::list_granted_folders,
            tools::grant_folder,
            tools::revoke_folder,
            tools::list_mcp_servers,
            tools::add_mcp_server,
            tools::paste_mcp_servers,
            tools::set_mcp_server_enabled,
            tools::find_mcp_servers,
            tools::take_mcp_servers,
            tools::sign_in_to_mcp_server,
            tools::sign_out_of_mcp_server,
            tools::remove_mcp_server,
            descriptions::undescribed,
            descriptions::propose_description,
            descriptions::save_descriptions,
            sources::list_sources,
            sources::remove_source,
            sources::checks_sources_daily,
            sources::check_sources_daily,
            sources::check_sources,
            sources::review_source_update,
            sources::accept_source_update,
            transfer::plainly_playbooks,
            transfer::preview_import,
            transfer::review_item,
            transfer::discard_preview,
            transfer::commit_import,
            transfer::undo_import,
            transfer::export_playbooks,
            transfer::back_up,
            transfer::restore_backup,
            transfer::list_links,
            transfer::suggest_links,
            transfer::link_folder,
            transfer::unlink_folder,
            transfer::linked_folder_of,
            transfer::resolve_link_conflict,
        ])
}

#[cfg(test)]
mod tests {
    use std::{env, fs};

    const BINDINGS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/ui/src/api/bindings.ts");

    #[test]
    fn bindings_are_current() {
        let folder = tempfile::tempdir().unwrap();
        let fresh = folder.path().join("bindings.ts");
        super::api().export(specta_typescript::Typescript::default(), &fresh).unwrap();
        if env::var_os("UPDATE_BINDINGS").is_some() {
            fs::copy(&fresh, BINDINGS).unwrap();
        }
        assert!(
            fs::read(fresh).unwrap() == fs::read(BINDINGS).unwrap(),
            "run: UPDATE_BINDINGS=1 cargo test --workspace --bin playbook-desktop"
        );
    }
}
