// Requests and the tools that answer them, model-written and model-labelled. The embedding ranking was tuned on these.
// Each line is `server | any of these tools | request`.
const TABLE = `
filesystem | read_text_file read_file | print the last twenty lines of a log on disk
filesystem | read_multiple_files | open three source files at once
filesystem | read_media_file | load a PNG from disk
filesystem | write_file | put this text into a brand new file
filesystem | edit_file | swap one line of a file for another
filesystem | create_directory | mkdir
filesystem | list_directory list_directory_with_sizes | what is inside this folder
filesystem | directory_tree | recursive overview of the project layout
filesystem | move_file | give a file a different name
filesystem | search_files | locate every file ending in .py
filesystem | get_file_info | when was this file last changed
filesystem | list_allowed_directories | which paths may I access
memory | create_entities | remember a new person in the knowledge base
memory | create_relations | note that Alice works for Acme
memory | add_observations | attach another fact to something already remembered
memory | delete_entities | forget an entity completely
memory | delete_relations | unlink two entities
memory | read_graph | dump everything stored in memory
memory | search_nodes | look something up in the knowledge graph
github | create_issue | report a defect to the maintainers
github | create_pull_request | propose my branch for merging
github | merge_pull_request | land an approved PR
github | list_commits | recent history of the main branch
github | fork_repository | get my own copy of someone's repo
github | get_pull_request_status | did CI pass on the pull request
github | get_pull_request_files | what does this PR change
github | add_issue_comment | respond to a bug report
github | search_code | find usages of a function across GitHub
github | push_files | commit several files in one go
github | update_issue | close a ticket and change its labels
github | get_file_contents | read the README of a remote repository
playwright | browser_navigate | load a URL in the browser
playwright | browser_navigate_back | return to the page before
playwright | browser_select_option | choose a country from a dropdown
playwright | browser_handle_dialog | dismiss a confirmation popup
playwright | browser_file_upload | attach a document to a web form
playwright | browser_wait_for | hold on until some text appears
playwright | browser_resize | make the browser window phone sized
playwright | browser_console_messages | see JavaScript errors printed by the page
chrome-devtools | take_heapsnapshot | track down a memory leak
chrome-devtools | lighthouse_audit | check accessibility and SEO of a site
chrome-devtools | performance_start_trace | measure why the page loads slowly
chrome-devtools | emulate | throttle the network to 3G
chrome-devtools | get_css_styles | which style rules apply to this element
chrome-devtools | screencast_start | record a video of the page
chrome-devtools | list_pages | which tabs are open
notion | API-post-search | find a Notion page by its title
notion | API-post-page | start a new page in Notion
notion | API-patch-block-children | append a paragraph to a page
notion | API-get-users | everyone in the Notion workspace
notion | API-query-data-source | filter the rows of a Notion database
notion | API-retrieve-page-markdown | read a Notion page as plain text
notion | API-create-a-comment | leave feedback on a Notion page
mongodb | find | fetch documents that match a filter
mongodb | count | how many orders are in the collection
mongodb | insert-many | add records to a collection
mongodb | create-index | speed up lookups on a field
mongodb | explain | why is this query slow
mongodb | collection-schema | what fields do these documents have
mongodb | drop-collection | remove a whole table
mongodb | aggregate aggregate-db | group sales by month and sum them
mongodb | collection-storage-size db-stats | how much disk does the data use
context7 | query-docs | current API examples for a framework
context7 | resolve-library-id | get the identifier for a package name
`;

export const OWN_QUERIES = TABLE.trim()
  .split("\n")
  .map((line) => line.split(" | "))
  .map(([server, tools, query]) => ({ server, tools: tools.split(" "), query }));
